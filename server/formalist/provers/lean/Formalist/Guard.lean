import Formalist.Base
import Formalist.Allowed
import Formalist.Evaluators
/-! Parses untrusted text and vets its syntax. Nothing is elaborated here. -/
open Lean Elab Command Formalist.Evaluators
namespace Formalist.Guard

def refuse (stx : Syntax) (reason : String) : CoreM α := do
  let token := (stx.find? fun part => part.isAtom || part.isIdent && !part.getId.isAnonymous).getD stx
  let word := if token.isIdent then token.getId.eraseMacroScopes.toString else token.getAtomVal
  throwError "`{word}` {reason}"

def holdsLiterals : List String := [
  "null", "group", "hygieneInfo", "hygienicLParen", "paren", "num", "scientific", "str", "term-_", "term[_]",
  "term#[_,]", "term{}", "choice", "structInst", "structInstFields", "structInstField", "structInstFieldDef",
  "optEllipsis", "quotedName"]

/-- Numbers, strings, constructors without arguments, and lists and records of those. -/
partial def isLiteral (stx : Syntax) : Bool :=
  match stx with
  | .ident _ _ name _ => [`true, `false, `none, .anonymous].contains name.eraseMacroScopes
  | .node _ kind args =>
    match lastPart kind with
    | "dotIdent" | "hygieneInfo" => true
    | "structInstLVal" => stx[0].isIdent
    | "app" => stx[0].isIdent && stx[0].getId == `some && isLiteral stx[1]
    | part => holdsLiterals.contains part && args.all isLiteral
  | _ => true

/-- The value in a tactic's `(name := value)`. Libraries have their own syntax for `config`. -/
def configuredValue? (stx : Syntax) : Option Syntax :=
  let named := stx[1].isAtom && stx[1].getAtomVal.endsWith "config"
    || (stx[1].find? (·.getAtomVal.endsWith "config")).isSome && stx[1].getNumArgs == 1
  if lastPart stx.getKind == "valConfigItem" || named && stx[2].getAtomVal == ":=" then some stx[3] else none

def isTyped (stx : Syntax) : Bool := stx.getHeadInfo matches .original ..

/-- A word in other syntax, such as Aesop's `unsafe`, has a kind of its own and does nothing. -/
def isKeyword (kind : Name) : Bool := kind.getRoot == `token

/-- What holds of all syntax, whether the text has it or a macro made it. -/
def vetNode (stx : Syntax) : CoreM Unit := do
  if stx.isIdent && stx.getId.eraseMacroScopes.components.any (forbiddenNames.contains <| lastPart ·) then
    refuse stx "runs code or bypasses the kernel"
  if let some value := configuredValue? stx then
    if (value.find? isTyped).isSome && !isLiteral value then
      refuse stx[1] "is evaluated, so its value must be a literal"
  if !stx.isAtom && !isKeyword stx.getKind && knownKinds.contains (lastPart stx.getKind) then
    refuse stx "runs code or leaves a gap"
  if let some effect ← effectOf? stx then refuse stx s!"runs code or uses files, by `{effect}`"

/-- Every macro is tried, since Lean falls back from one to the next. -/
def expansions (stx : Syntax) : TermElabM (List Syntax) := do
  let env ← getEnv
  (macroAttribute.getEntries env stx.getKind).filter (!fromToolchain env ·.declName) |>.filterMapM fun entry =>
    try some <$> withRef stx (liftMacroM (entry.value stx)) catch _ => pure none

/-- Under `open N in`, the scoped macros and elaborators of `N` count too. -/
def withOpened (stx : Syntax) (action : TermElabM α) : TermElabM α :=
  if stx.isOfKind ``Parser.Term.open || stx.isOfKind ``Parser.Tactic.open then withoutModifyingEnv do
    pushScope
    let openDecls ← elabOpenDecl ⟨stx[1]⟩
    withTheReader Core.Context ({ · with openDecls }) action
  else action

/-- Follows the macros that a library's macro uses, each once, and passes over the parts of `source`. -/
partial def vetExpansion (source stx : Syntax) : StateRefT NameSet TermElabM Unit := do
  if isTyped stx && (source.find? (· == stx)).isSome then return
  vetNode stx
  let followed ← get
  set (← withOpened stx ((stx.getArgs.forM (vetExpansion source)).run followed)).2
  unless (← get).contains stx.getKind do
    modify (·.insert stx.getKind)
    (← expansions stx).forM (vetExpansion source)

/-- Operators such as `a + b` and `∀ x ∈ s, p`: macros that only rearrange terms, with no elaborator. -/
def isNotation (env : Environment) (kind : Name) : Bool :=
  let part := lastPart kind
  part.startsWith "binderPred" || part.startsWith "term" && (elaborators env kind).isEmpty && part != "term∎"

partial def vet (extra : List Name) (stx : Syntax) : TermElabM Unit := withIncRecDepth do
  Core.checkSystem "guard"
  vetNode stx
  let .node _ kind args := stx | return
  let env ← getEnv
  let isListed := Allowed.kinds.contains kind || extra.contains kind || isKeyword kind
  if stx.isAntiquot || stx.isQuot || fromToolchain env kind && !isListed && !isNotation env kind then
    refuse stx "is not among the syntax that a model may use"
  withOpened stx (args.forM (vet extra))
  for expansion in ← expansions stx do
    try (vetExpansion stx expansion).run' {}
    catch error => refuse stx s!"expands to code in which {← error.toMessageData.toString}"

def parse (parser : Parser.ParserFn) (text : String) : CoreM (Except String Syntax) := do
  let env ← getEnv
  let input := Parser.mkInputContext text "text"
  let context : Parser.ParserModuleContext :=
    { env, options := ← getOptions, currNamespace := ← getCurrNamespace, openDecls := ← getOpenDecls }
  let state := (Parser.andthenFn Parser.whitespace parser).run input context (Parser.getTokenTable env)
    (Parser.mkParserState text)
  unless state.allErrors.isEmpty do return .error s!"syntax error at {state.toErrorMsg input}"
  if state.pos.byteIdx < text.utf8ByteSize then
    let position := input.fileMap.toPosition state.pos
    return .error s!"syntax error at text:{position.line}:{position.column}: unexpected text from here on"
  return .ok state.stxStack.back

def parserOf : String → Parser.ParserFn
  | "signature" => Parser.Command.declSig.fn
  | "definition" => (Parser.categoryParser `command 0).fn
  | "tactic" => Parser.Tactic.tacticSeq.fn
  | _ => (Parser.categoryParser `term 0).fn

/-- A `status` is `failed` for text that does not parse, and `refused` for text that must not run. -/
structure Objection where
  status : String
  message : String
  deriving ToJson

/-- The only way from untrusted text to syntax. -/
def vetted (fragment text : String) : TermElabM (Except Objection Syntax) := do
  match ← parse (parserOf fragment) text with
  | .error message => return .error ⟨"failed", message⟩
  | .ok stx =>
    let isDefinition := fragment == "definition"
    tryCatchRuntimeEx
      (do
        if isDefinition && !stx.isOfKind ``Parser.Command.declaration then refuse stx "is no definition"
        vet (if isDefinition then Allowed.definitionKinds else []) stx
        return .ok stx)
      fun error => return .error ⟨"refused", ← error.toMessageData.toString⟩

structure Params where
  fragment : String
  texts : Array String
  deriving FromJson

def objections (params : Params) : CommandElabM (Array (Option Objection)) :=
  params.texts.mapM fun text => liftTermElabM do
    match ← vetted params.fragment text with
    | .error objection => return some objection
    | .ok _ => return none

builtin_initialize register `Guard.objections objections

end Formalist.Guard
