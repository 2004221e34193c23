import Formalist.Goals
import Formalist.Guard
/-! Tactics from a model or a half-typed line, which run only once the guard has passed them. -/
open Lean Elab Formalist.Goals
namespace Formalist.Untrusted

def step (search : Nat) (state : GoalState) (text : String) : TermElabM Json := do
  match ← Guard.vetted "tactic" text with
  | .error objection => return toJson objection
  | .ok tactic =>
    Evaluators.disableCompiler
    withOptions (·.setBool `bootstrap.genMatcherCode false) (withSource text (applyTactic search state tactic))

builtin_initialize registerOnGoal `Untrusted.step step

end Formalist.Untrusted
