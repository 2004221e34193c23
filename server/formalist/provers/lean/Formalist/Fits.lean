import Formalist.Goals
import Formalist.Names
/-! How each of many theorems fits a goal. Asking once is far quicker than trying each as a tactic. -/
open Lean Meta Elab Formalist.Goals
namespace Formalist.Fits

def attempt (test : MetaM Bool) : MetaM Bool :=
  withoutModifyingMCtx <| tryCatchRuntimeEx test fun _ => pure false

/-- A side that is only a variable would fit anything. -/
def occurs (side : Expr) (places : Array Expr) : MetaM Bool :=
  pure (!side.getAppFn.isMVar) <&&> places.anyM fun place => attempt do
    return (← kabstract place side).hasLooseBVars

def ways (name : Name) (goal : MVarId) (hypotheses : Array Expr) : MetaM (List String) := do
  let (target, theorem') := (← instantiateMVars (← goal.getType), ← mkConstWithFreshMVarLevels name)
  let (_, _, conclusion) ← forallMetaTelescope (← inferType theorem')
  let mut tests : List (String × MetaM Bool) := []
  if ← pure (!conclusion.getAppFn.isMVar) <&&> attempt (goal.apply theorem' *> pure true) then
    let hasUnknowns (left : MVarId) : MetaM Bool := return (← instantiateMVars (← left.getType)).hasExprMVar
    tests := [("applies", pure true), ("leaves unknowns", attempt do (← goal.apply theorem').anyM hasUnknowns)]
  if let some (left, right) := conclusion.iff? <|> conclusion.eq?.map (·.2) then
    tests := tests ++ [("is a law", pure true), ("rewrites", occurs left #[target]), ("rewrites back", occurs right #[target]),
      ("rewrites a hypothesis", occurs left hypotheses)]
  return (← tests.filterM (·.2)).map (·.1)

/-- The names are as they are written at the goal. -/
def fits (_ : Nat) (state : GoalState) (names : Array String) : TermElabM Json := withReducibleAndInstances do
  let hypotheses ← (← (← locals).mapM (instantiateMVars ·.type)).filterM (isProp ·)
  let found ← names.mapM fun name => do
    let [constant] ← Names.meanings name.toName | return []
    ways constant state.goal hypotheses
  return Json.mkObj [("status", "ran"), ("ways", toJson found)]

def written (_ : Nat) (_ : GoalState) (names : Array String) : TermElabM Json :=
  return Json.mkObj [("status", "ran"), ("names", toJson (← names.mapM (Names.written? ·.toName)))]

builtin_initialize
  registerOnGoal `Fits.fits fits
  registerOnGoal `Fits.written written

end Formalist.Fits
