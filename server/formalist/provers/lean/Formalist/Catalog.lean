import Formalist.Names
/-! The declarations of the environment, for the index, and the notation that an `open` would bring. -/
open Lean Meta Elab Command
namespace Formalist.Catalog

/-- Each imported module with a stamp that changes when it is rebuilt. Lean's own compiler is left out. -/
def modules (_ : Json) : CommandElabM (Array (String × String)) := do
  let header := (← getEnv).header
  (header.moduleNames.zip header.moduleData).filterMapM fun (name, data) => do
    if name.getRoot == `Lean then return none
    let file ← (← findOLean name).metadata
    let stamp := s!"{hash (reprStr file.modified)} {file.byteSize} {data.constNames.size}"
    return some (name.toString, stamp)

/-- Name, whether it is a theorem, the constants in its type, and docstring. Machinery has no entry. -/
def entry (name : Name) : MetaM (Option Json) := do
  let env ← getEnv
  let some constant := env.find? name | return none
  if name.isInternalDetail || name.getRoot == `Lean || constant.isUnsafe || isAuxRecursor env name
    || isNoConfusion env name || Linter.isDeprecated env name || isInstanceCore env name
    || (← findDeclarationRanges? name).isNone then return none
  let mentioned := constant.type.getUsedConstants.filter (!isInstanceCore env ·)
  if mentioned.any (·.getRoot == `Lean) then return none
  let isTheorem ← pure (constant matches .thmInfo _) <||> try isProp constant.type catch _ => pure false
  let documentation := (← findSimpleDocString? env name).getD ""
  return Json.arr #[name.toString, isTheorem, " ".intercalate (mentioned.toList.map toString), documentation]

def entries (names : Array Name) : CommandElabM (Array Json) := liftTermElabM do
  withTheReader Core.Context ({ · with maxHeartbeats := 0 }) (names.filterMapM (entry ·))

def imported (names : Array String) : CommandElabM (Array (Array Json)) := do
  let env ← getEnv
  names.mapM fun name => entries <|
    (env.getModuleIdx? name.toName).elim #[] fun index => env.header.moduleData[index.toNat]!.constNames

def own (_ : Json) : CommandElabM (Array Json) := do
  entries <| ((← getEnv).constants.foldStage2 (fun names name _ => names.push name) #[]).qsort Name.lt

/-- How each name is written here, and its signature. -/
def describe (names : Array String) : CommandElabM (Array (Option (String × String))) :=
  names.mapM fun text => liftTermElabM do
    let name := text.toName
    let some constant := (← getEnv).find? name | return none
    let some written ← Names.written? name | return none
    let type ← tryCatchRuntimeEx (ppExpr constant.type) fun _ => pure "…"
    return some (written.toString, type.pretty 10000)

/-- The tokens of scoped notation that occur in the text, each with its namespace. -/
def scopedTokens (text : String) : CommandElabM (Array (String × String)) := do
  let opened := (Parser.parserExtension.ext.getState (← getEnv)).scopedEntries.map
  return opened.fold (init := #[]) fun found scope entries =>
    entries.foldl (init := found) fun
      | found, .token token =>
        if (text.splitOn token).length > 1 then found.push (token, scope.toString) else found
      | found, _ => found

builtin_initialize
  register `Catalog.modules modules
  register `Catalog.imported imported
  register `Catalog.own own
  register `Catalog.describe describe
  register `Catalog.scopedTokens scopedTokens

end Formalist.Catalog
