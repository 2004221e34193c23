import Lean
/-! Telling which syntax runs code that its text supplies, touches files, or turns a check off. -/
open Lean Elab
namespace Formalist.Evaluators

def fromToolchain (env : Environment) (name : Name) : Bool :=
  match env.getModuleIdxFor? name with
  | some index => [`Init, `Std, `Lean].contains env.header.moduleNames[index.toNat]!.getRoot
  -- What is built in, the user's environment need not contain.
  | none => !env.contains name

def lastPart : Name → String
  | .str _ part => part
  | _ => ""

/-- By the last part of their kinds. Those of libraries are for `module` files, which hide the bodies. -/
def knownKinds : List String := [
  "byElab", "runTac", "includeStr", "unsafe", "nativeDecide", "bvDecide", "bvDecideMacro", "bvTrace",
  "bvTraceMacro", "bvCheck", "idbg", "doIdbg", "sleep", "sorry", "tacticSorry", "tacticAdmit", "tacticStop_",
  "plausibleSyntax", "eval_expr", "convRun_conv_", "termFrom_lrat___"]

def forbiddenNames : List String := [
  "sorryAx", "lcProof", "lcUnreachable", "reduceBool", "reduceNat", "ofReduceBool", "ofReduceNat",
  "trustCompiler", "unsafeIO", "unsafeEIO", "unsafeBaseIO", "unsafeCast", "native"]

def effects : List Name := [
  `Lean.Meta.evalExpr, `Lean.Meta.evalExpr', `Lean.Meta.evalExprCore, `Lean.Elab.Term.evalTerm,
  `Lean.Elab.Command.elabCommand, `IO.Process.spawn, `IO.Process.output,
  `IO.Process.run, `IO.FS.readFile, `IO.FS.readBinFile, `IO.FS.lines, `IO.FS.writeFile, `IO.FS.writeBinFile,
  `IO.FS.removeFile, `IO.FS.removeDirAll]

/-- These make code of a string, which the guard does not look into. -/
def parsers : List Name := [`Lean.Parser.runParserCategory, `Lean.Parser.ParserFn.run]

/-- Tactics evaluate their configurations, which the guard therefore holds to literals. -/
def readsConfiguration (name : Name) : Bool :=
  name.components.any fun part =>
    let part := lastPart part
    (part.startsWith "elab" || part.startsWith "eval" || part.startsWith "instEval")
      && (part.splitOn "Config").length > 1

/-- The `effects` and `parsers` that a library's function calls, through the libraries' own functions. -/
def effectsOf (env : Environment) (function : Name) : List Name := Id.run do
  let mut seen : NameSet := {}
  let mut waiting := #[function]
  while !waiting.isEmpty do
    let name := waiting.back!
    waiting := waiting.pop
    if seen.contains name then continue
    seen := seen.insert name
    if fromToolchain env name || readsConfiguration name then continue
    if let some (.defnInfo definition) := env.find? name then
      waiting := waiting ++ definition.value.getUsedConstants
    waiting := waiting.push (Compiler.mkUnsafeRecName name) ++ (Compiler.getImplementedBy? env name).toArray
  return (effects ++ parsers).filter seen.contains

/-- A worker keeps its imports for life. -/
builtin_initialize importedEffects : IO.Ref (NameMap (List Name)) ← IO.mkRef {}

def elaborators (env : Environment) (kind : Name) : List Name :=
  (Term.termElabAttribute.getEntries env kind).map (·.declName)
    ++ (Tactic.tacticElabAttribute.getEntries env kind).map (·.declName)

def effectOf? (stx : Syntax) : CoreM (Option Name) := do
  let env ← getEnv
  let found ← (elaborators env stx.getKind).filter (!fromToolchain env ·) |>.flatMapM fun function => do
    if let some known := (← importedEffects.get).find? function then return known
    let found := effectsOf env function
    if (env.getModuleIdxFor? function).isSome then importedEffects.modify (·.insert function found)
    return found
  return found.find? fun name => !parsers.contains name || (stx.find? (·.isOfKind strLitKind)).isSome

def compilerIsOff : String := "it would be compiled and run"

/-- For what syntax does not show, such as a default argument `:= by native_decide`. -/
def disableCompiler : CoreM Unit := modifyEnv fun env =>
  Compiler.LCNF.passManagerExt.modifyState (asyncMode := .local) env fun (names, manager) =>
    let refusal := { phase := .base, name := `refusal, run := fun _ => throwError compilerIsOff }
    (names, { manager with basePasses := #[refusal] })

end Formalist.Evaluators
