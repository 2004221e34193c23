import Formalist.Signatures
/-! Whether quick tactics prove a statement. -/
open Lean Meta Elab Command
namespace Formalist.Automation

structure Params where
  signatures : Array String
  /-- Those that the place does not have are passed over. -/
  tactics : Array String
  /-- For each tactic, in the unit of `maxHeartbeats`. -/
  heartbeats : Nat
  milliseconds : Nat
  deriving FromJson

/-- Whether a proof has a `sorry`, or leans on a theorem of this file that has. -/
partial def leansOnSorry (env : Environment) (proof : Expr) : StateM NameSet Bool := do
  if proof.hasSorry then return true
  proof.getUsedConstants.anyM fun name => do
    if (env.getModuleIdxFor? name).isSome || (← get).contains name then return false
    modify (·.insert name)
    let some (.thmInfo { value, .. }) := env.find? name | return false
    leansOnSorry env value

def proves (heartbeats : Nat) (goal : Expr) (tactic : Syntax) : TermElabM Bool := withoutModifyingState do
  let attempt := Term.withoutErrToSorry do
    let proof ← mkFreshExprSyntheticOpaqueMVar goal
    let left ← Tactic.run proof.mvarId! (Tactic.withoutRecover (Tactic.evalTactic tactic))
    let proof ← instantiateMVars proof
    return left.isEmpty && !proof.hasExprMVar && !Id.run ((leansOnSorry (← getEnv) proof).run' {})
  let limited := withTheReader Core.Context ({ · with maxHeartbeats := heartbeats * 1000 }) attempt
  tryCatchRuntimeEx (withCurrHeartbeats limited) fun _ => return false

/-- It is closed over the section's variables that it mentions, and has none of their other hypotheses. -/
def isProvable (params : Params) (tactics : Array Syntax) (signature : String) : CommandElabM (Option Bool) :=
  runTermElabM fun variables => Term.withDeclName `_formalist do
    let closed (xs : Array Expr) (e : Expr) : TermElabM Expr := do
      unless ← isProp e do throwError "not a proposition"
      instantiateMVars (← mkForallFVars variables (← mkForallFVars xs e) (usedOnly := true))
    let some goal ← Signatures.elaborated signature closed | return none
    withLCtx {} #[] (some <$> tactics.anyM (proves params.heartbeats goal))

def provable (params : Params) : CommandElabM (Array (Option Bool)) := do
  let env ← getEnv
  let tactics := params.tactics.filterMap (Parser.runParserCategory env `tactic · |>.toOption)
  inParallel params.signatures fun signature =>
    try return (← within params.milliseconds (isProvable params tactics signature)).join
    catch _ => return none

builtin_initialize register `Automation.provable provable

end Formalist.Automation
