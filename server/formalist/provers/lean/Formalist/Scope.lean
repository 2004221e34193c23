import Formalist.Expressions
import Formalist.Names
/-! The section's variables and the project's own definitions, as seen from a place. -/
open Lean Meta Elab Command Formalist.Expressions
namespace Formalist.Scope

/-- Whether a person wrote `name` to stand for something, as against a proof, an instance or machinery. -/
def isVocabulary (name : Name) : MetaM Bool := do
  let env ← getEnv
  let some constant := env.find? name | return false
  unless constant matches .defnInfo _ | .inductInfo _ | .axiomInfo _ | .opaqueInfo _ do return false
  if ((privateToUserName? name).getD name).isInternalDetail || isAuxRecursor env name
    || isNoConfusion env name || (← isInstance name) || (← isInstance name.getPrefix) then return false
  if constant.type.getForallBody.getAppFn.constName?.any (·.getRoot == `Lean) then return false
  return (← findDeclarationRanges? name).isSome && !(← isProp constant.type)

def vocabulary (names : Array Name) : MetaM (Array Name) := do
  let lined ← (← names.filterM isVocabulary).mapM fun name =>
    return (((← findDeclarationRanges? name).map (·.selectionRange.pos.line)).getD 0, name)
  return (lined.qsort fun a b => a.1 < b.1 || a.1 == b.1 && a.2.lt b.2).map (·.2)

def localVocabulary : MetaM (Array Name) := do
  vocabulary ((← getEnv).constants.foldStage2 (fun names name _ => names.push name) #[])

def describe (name : Name) : MetaM Json := withCurrHeartbeats do
  forallTelescope (← getConstInfo name).type fun parameters result => do
    let explicit ← parameters.filterM fun x => return (← x.fvarId!.getBinderInfo).isExplicit
    return Json.mkObj [
      ("name", name.toString),
      ("parameters", Json.arr (← explicit.mapM encodeVariable)),
      ("result", ← encode result),
      ("documentation", (← findSimpleDocString? (← getEnv) name).getD "")]

/-- A worker keeps its imports for life, so this is computed once. -/
builtin_initialize importedCache : IO.Ref (Option (Array Name)) ← IO.mkRef none

/-- The vocabulary of the imported modules whose names start with one of `roots`. -/
def importedVocabulary (roots : Array String) : MetaM (Array Name) := do
  if let some names ← importedCache.get then return names
  let header := (← getEnv).header
  let mut names := #[]
  for name in header.moduleNames, data in header.moduleData do
    if roots.contains (name.getRoot.toString (escape := false)) then
      names := names ++ (← withCurrHeartbeats (vocabulary data.constNames))
  importedCache.set names
  return names

def imported (roots : Array String) : CommandElabM (Array Json) := liftTermElabM do
  (← importedVocabulary roots).mapM (describe ·)

/-- The usable variables, and the hypotheses that a theorem has only by `include`, with their variables. -/
def variables : CommandElabM (Array Json × Array Json) := do
  let scope ← getScope
  runTermElabM fun variables => do
    let declared := (← read).sectionFVars
    let included := scope.includedVars.filterMap declared.find?
    let mut values := #[]
    let mut hypotheses := #[]
    for x in variables do
      let declaration ← x.fvarId!.getDecl
      let name := declaration.userName
      if declaration.binderInfo.isInstImplicit || name.hasMacroScopes then continue
      if ((← getLCtx).findFromUserName? name).any (·.toExpr != x) then continue
      if !(← isProof x) then
        values := values.push (← encodeVariable x)
      else if !included.contains x then
        let about ← variables.filterM fun y => do
          return (← instantiateMVars declaration.type).containsFVar y.fvarId!
            && !(← y.fvarId!.getBinderInfo).isInstImplicit && !(← isType y) && !(← isProof y)
        let names ← about.mapM fun y => binderName <$> y.fvarId!.getUserName
        hypotheses := hypotheses.push (Json.mkObj [("name", name.toString), ("about", toJson names)])
    return (values, hypotheses)

/-- `renamed` says how to write the definitions whose full name is not the way: `null` if there is none. -/
def here (roots : Array String) : CommandElabM Json := do
  let (values, hypotheses) ← variables
  liftTermElabM <| withTheReader Core.Context ({ · with maxHeartbeats := 0 }) do
    let own ← localVocabulary
    let renamed ← ((← importedVocabulary roots) ++ own).filterMapM fun name => do
      let written ← Names.written? name
      return if written == some name then none else some (name.toString, toJson (written.map (·.toString)))
    return Json.mkObj [
      ("variables", Json.arr values), ("hypotheses", Json.arr hypotheses),
      ("definitions", Json.arr (← own.mapM (describe ·))), ("renamed", Json.mkObj renamed.toList)]

builtin_initialize
  register `Scope.imported imported
  register `Scope.here here

end Formalist.Scope
