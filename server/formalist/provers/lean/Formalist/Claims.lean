import Formalist.Goals
import Formalist.Declarations
/-! A goal under its whole context as one term, with the project's own definitions unfolded. -/
open Lean Meta Elab Formalist.Goals
namespace Formalist.Claims

def claim (_ : Nat) (state : GoalState) (roots : Array String) : TermElabM Json := do
  let whole ← withLCtx {} #[] (Declarations.unfolded roots (← underContext state.goal))
  let (encoded, seen) ← withLCtx {} #[] ((Expressions.term whole |>.run {}).run {})
  let env ← getEnv
  let constants := seen.constants.toList.map fun name => (name.toString, toJson (Declarations.isOwn env roots name))
  return Json.mkObj [("status", "ran"), ("term", encoded), ("own", Json.mkObj constants)]

builtin_initialize registerOnGoal `Claims.claim claim

end Formalist.Claims
