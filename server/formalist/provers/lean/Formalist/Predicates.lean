import Formalist.Declarations
/-! The bodies of the project's own predicates, as seen from a place. -/
open Lean Meta Elab Command Formalist.Expressions
namespace Formalist.Predicates

def predicate? (name : Name) : EncodeM (Option Json) := do
  let constant ← getConstInfo name
  unless constant.type.getForallBody.isProp do return none
  let (some value, some written) := (← Declarations.plainValue? constant, ← Names.written? name) | return none
  lambdaTelescope value fun xs body => do
    unless ← isProp body do return none
    let explicit ← xs.filterM fun x => return (← x.fvarId!.getBinderInfo).isExplicit
    let parameters ← explicit.mapM fun x => binderName <$> x.fvarId!.getUserName
    return Json.mkObj [("name", written.toString), ("parameters", toJson parameters), ("body", ← term body)]

def all (roots : Array String) : CommandElabM Json :=
  liftTermElabM <| withTheReader Core.Context ({ · with maxHeartbeats := 0 }) do
    let names := (← Scope.importedVocabulary roots) ++ (← Scope.localVocabulary)
    let (found, seen) ← ((names.filterMapM predicate?).run {}).run {}
    let constants ← seen.constants.toList.mapM fun name => do
      let own := Declarations.isOwn (← getEnv) roots name
      return (name.toString, toJson (← Declarations.spelling own name, own))
    return Json.mkObj [("predicates", Json.arr found), ("constants", Json.mkObj constants)]

builtin_initialize register `Predicates.all all

end Formalist.Predicates
