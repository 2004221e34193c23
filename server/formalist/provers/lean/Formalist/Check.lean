import Formalist.Base
/-! Elaborates whole declarations, each as if it alone stood at the place. -/
open Lean Elab Command
namespace Formalist.Check

structure Params where
  declarations : Array String
  milliseconds : Nat
  deriving FromJson

/-- Turns `autoImplicit` off, first declaring what the section's own `variable`s bind through it. -/
def forbidAutoImplicit : CommandElabM Unit := do
  unless (← getScope).varDecls.isEmpty do
    let (names, levelNames) ← runTermElabM fun variables => do
      let declared := (← read).sectionFVars.toList.map (·.2)
      let names ← (variables.filter (!declared.contains ·)).mapM (·.fvarId!.getUserName)
      return (names.filter (!·.hasMacroScopes), ← Term.getLevelNames)
    let binders ← names.mapM fun name => `(Parser.Term.bracketedBinderF| {$(mkIdent name) : _})
    let ids ← names.mapM fun name => withFreshMacroScope (MonadQuotation.addMacroScope name)
    modifyScope fun scope =>
      { scope with levelNames, varDecls := binders ++ scope.varDecls, varUIds := ids ++ scope.varUIds }
  setOption `autoImplicit false

def errors (text : String) : CommandElabM (Array String) := do
  try runCommand text catch error => return #[← error.toMessageData.toString]
  let logged := (← get).messages.toList.filter (·.severity matches .error)
  logged.toArray.mapM (·.data.toString)

/-- The errors of each declaration, or `null` where time ran out. -/
def declarations (params : Params) : CommandElabM (Array (Option (Array String))) := do
  forbidAutoImplicit
  setOption `warningAsError false
  inParallel params.declarations fun text => within params.milliseconds (errors text)

builtin_initialize register `Check.declarations declarations

end Formalist.Check
