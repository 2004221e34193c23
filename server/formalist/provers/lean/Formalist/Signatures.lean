import Formalist.Base
import Formalist.Expressions
/-! Signatures that Formalist wrote, elaborated on their own. -/
open Lean Meta Elab Command
namespace Formalist.Signatures

/-- Passes the binders and the body of `(x : T) … : body` to `use`. It gives `none` on any error. -/
def elaborated (signature : String) (use : Array Expr → Expr → TermElabM α) : TermElabM (Option α) := do
  let .ok command := Parser.runParserCategory (← getEnv) `command s!"example {signature} := _" | return none
  let (binders, some body) := expandOptDeclSig command[1][1] | return none
  let attempt := Term.withoutErrToSorry <| Term.elabBinders binders.getArgs fun xs => do
    let e ← Term.elabTerm body none
    Term.synthesizeSyntheticMVarsNoPostponing
    let closed ← Term.levelMVarToParam (← instantiateMVars (← mkLambdaFVars xs e))
    if closed.hasMVar || closed.hasSyntheticSorry then return none
    lambdaBoundedTelescope closed xs.size fun xs e => some <$> use xs e
  tryCatchRuntimeEx (withCurrHeartbeats attempt) fun _ => return none

/-- The body of the first signature of each group that elaborates. -/
def bodies (groups : Array (Array String)) : CommandElabM (Array (Option Json)) :=
  groups.mapM (·.findSomeM? fun signature => liftTermElabM <| elaborated signature fun _ e => Expressions.encode e)

builtin_initialize register `Signatures.bodies bodies

end Formalist.Signatures
