import Formalist.Scope
/-! The file's declarations as Lean elaborated them, read from what it recorded: nothing is checked again. -/
open Lean Meta Elab Command Server Snapshots Formalist.Expressions
namespace Formalist.Declarations

structure Wanted where
  name : Extent
  whole : Extent
  deriving FromJson

structure Params where
  declarations : Array Wanted
  /-- The first components of the names of the project's modules. -/
  roots : Array String
  unfold : Bool
  deriving FromJson

structure Written where
  context : ContextInfo
  info : TermInfo
  extent : Extent

/-- The terms that stand in the text, outside tactic blocks. -/
partial def writtenIn (context? : Option ContextInfo) (found : Array Written) : InfoTree → Array Written
  | .context inner tree => writtenIn (inner.mergeIntoOuter? context?) found tree
  | .hole _ | .node (.ofTacticInfo _) _ => found
  | .node info children =>
    let found := match info, context?, info.stx.getRange? with
      | .ofTermInfo info, some context, some range =>
        if info.isBinder || info.stx.getHeadInfo matches .original .. then
          found.push { context, info, extent := (range.start.byteIdx, range.stop.byteIdx) }
        else found
      | _, _, _ => found
    children.foldl (writtenIn context?) found

def Written.variable? (written : Written) : Option Name := do
  let .fvar id := written.info.expr | none
  (written.info.lctx.find? id).map (·.userName)

/-- Whether it is a variable with the name of an earlier one. -/
def Written.shadows (written : Written) : Bool :=
  let outermost := written.info.lctx.findDecl? fun each =>
    if some each.userName == written.variable? then some each.toExpr else none
  outermost != some written.info.expr

/-- Of `(x)` and `x`, which are the same term, the inner is kept. `written` is sorted by its start. -/
def sources (written : Array Written) : Sources := Id.run do
  let add (extent : Extent) (known : Option (Array Extent)) :=
    some (((known.getD #[]).popWhile (·.holds extent)).push extent)
  let mut found : Sources := {}
  for each in written do
    if each.info.isBinder then
      if let some name := each.variable? then
        found := { found with binders := found.binders.alter name (add each.extent) }
    else
      let (e, _) := instantiateMVarsCore each.context.mctx each.info.expr
      let key := shape (fun id => ((each.info.lctx.find? id).map (·.userName)).getD .anonymous) e
      found := { found with terms := found.terms.alter key (add each.extent) }
  return found

def isOwn (env : Environment) (roots : Array String) (name : Name) : Bool :=
  (rootOf? env name).all fun root => roots.contains (root.toString (escape := false))

/-- A definition's value, unless recursion has been compiled into it. -/
def plainValue? (constant : ConstantInfo) : MetaM (Option Expr) := do
  let .defnInfo definition := constant | return none
  let recursive ← isRecursiveDefinition constant.name
  return if recursive || definition.value.hasSyntheticSorry then none else some definition.value

def unfolded (roots : Array String) (e : Expr) : MetaM Expr :=
  Core.transform e fun e => do
    let .const name levels := e.getAppFn | return .continue
    unless isOwn (← getEnv) roots name && (← Scope.isVocabulary name) do return .continue
    let constant ← getConstInfo name
    let some value ← plainValue? constant | return .continue
    let isData := !constant.type.getForallBody.isSort || constant.type.getForallBody.isProp
    if !isData || value.hasSorry || (← isProjectionFn name) then return .continue
    return .visit ((value.instantiateLevelParams constant.levelParams levels).beta e.getAppArgs)

/-- How many binders of a definition's type are parameters: up to the last one that has a name. -/
def arity : Expr → Nat
  | .forallE name _ body info =>
    let later := arity body
    if later > 0 || !name.hasMacroScopes || !info.isExplicit then later + 1 else 0
  | _ => 0

/-- The leading variables that the text does not bind before it uses them, and whether it uses them. -/
def unwritten (written : Array Written) : Expr → List (Name × Bool × Bool)
  | .forallE name _ body info =>
    let uses := written.filter (·.variable? == some name)
    let first := uses.find? (!·.shadows)
    if name.hasMacroScopes then unwritten written body
    else if ((first <|> uses[0]?) : Option Written).any (·.info.isBinder) then []
    else (name, first.isSome, info.isExplicit) :: unwritten written body
  | _ => []

def declaredNames (scope : Command.Scope) : Array Name :=
  scope.varDecls.flatMap fun binder => binder.raw[1].getArgs.map (·.getId)

/-- A library's constant keeps its full name where that means it. The project's are as short as can be. -/
def spelling (own : Bool) (name : Name) : MetaM String := do
  if !own && (← Names.meanings name) == [name] then return name.toString
  return ((← Names.written? name).getD ((privateToUserName? name).getD name)).toString

/-- How Lean prints the constant over `#1`, `#2`…, unless that is as a plain application. -/
def notation? (name : Name) : MetaM (Option String) := do
  forallTelescope (← getConstInfo name).type fun xs _ => do
    let explicit ← xs.filterM fun x => return (← x.fvarId!.getBinderInfo).isExplicit
    if explicit.isEmpty || explicit.size > 9 then return none
    let slot (index : Nat) := s!"slot{index + 1}"
    let context := explicit.zipIdx.foldl (init := ← getLCtx) fun context (x, index) =>
      context.setUserName x.fvarId! (.mkSimple (slot index))
    withLCtx context (← getLocalInstances) do
      let printed := (← ppExpr (mkAppN (← mkConstWithLevelParams name) xs)).pretty 100000
      let isPlain := printed.endsWith (" ".intercalate ("" :: (List.range explicit.size).map slot))
        && (printed.splitOn " ").length == explicit.size + 1 && !printed.startsWith "slot"
      let slotted := printed.replace "slot" "#"
      let slots := (printed.splitOn "slot").drop 1
      return if isPlain || slots.isEmpty || !slots.all (·.front.isDigit) then none else some slotted

/-- What is imported stays the same while a worker lives. -/
builtin_initialize importedDescriptions : IO.Ref (NameMap Json) ← IO.mkRef {}

def description (name : Name) : MetaM Json := do
  if let some known := (← importedDescriptions.get).find? name then return known
  let found := (← Scope.describe name).setObjVal! "notation" (toJson (← notation? name))
  if ((← getEnv).getModuleIdxFor? name).isSome then importedDescriptions.modify (·.insert name found)
  return found

def describe (params : Params) (wanted : Wanted) (signature : Nat) (written : Array Written) (declared : Array Name)
    (described : IO.Ref (NameMap Json)) (constant : ConstantInfo) : MetaM Json := do
  if constant.type.hasSyntheticSorry then return Json.null
  let isTheorem ← isProp constant.type
  let type ← if params.unfold then unfolded params.roots constant.type else pure constant.type
  let value? ← if isTheorem then pure none else plainValue? constant
  let value? ← if params.unfold then value?.mapM (unfolded params.roots) else pure value?
  let parameters := if isTheorem then 0 else arity type
  let written := if value?.isSome then written else written.filter (·.extent.2 ≤ signature)
  let both : EncodeM (Json × Option Json) := do
    let encoded ← term type
    let value? ← value?.mapM fun value => do
      -- Over the type's own binders, so that both name the parameters alike.
      term (← forallBoundedTelescope type parameters fun xs _ => mkLambdaFVars xs (value.beta xs))
    return (encoded, value?)
  let ((encoded, value?), state) ← (both.run { sources := sources written, within := wanted.whole }).run {}
  let env ← getEnv
  let constants ← state.constants.toArray.mapM fun name => do
    unless (← described.get).contains name do
      let found ← description name
      described.modify (·.insert name found)
    let own := isOwn env params.roots name
    return (name.toString, toJson (← spelling own name, own))
  let outer := unwritten written constant.type
  let autoBound := outer.filter fun (name, used, explicit) => used && !explicit && !declared.contains name
  let body? := match constant with
    | .thmInfo { value, .. } | .defnInfo { value, .. } | .opaqueInfo { value, .. } => some value
    | _ => none
  return Json.mkObj [
    ("name", ((privateToUserName? constant.name).getD constant.name).toString),
    ("signature_end", signature), ("theorem", isTheorem), ("parameters", parameters),
    ("type", encoded), ("value", toJson value?),
    ("proved", !(constant matches .axiomInfo _) && !body?.any (·.hasSorry)),
    ("auto_bound", toJson (autoBound.map (·.1.toString))),
    ("in_scope", toJson ((outer.filter (!autoBound.contains ·)).map (·.1.toString))),
    ("constants", Json.mkObj constants.toList)]

def signatureEnd (wanted : Wanted) (command : Syntax) : Nat :=
  let signature? (stx : Syntax) := do
    guard (stx.getArgs.any (·.getPos?.any (·.byteIdx == wanted.name.1)))
    stx.getArgs.find? fun part => [``Parser.Command.declSig, ``Parser.Command.optDeclSig].contains part.getKind
  let signature := (command.find? (signature? · |>.isSome)).bind signature?
  ((signature.bind (·.getTailPos?)).map (·.byteIdx)).getD wanted.name.2

/-- Names are written as they must be before the command, where statements about it are tried. -/
def declaration (params : Params) (described : IO.Ref (NameMap Json)) (wanted : Wanted) (snapshot : Snapshot) :
    CommandElabM Json := do
  let trees := snapshot.cmdState.infoState.substituteLazy.get.trees
  let written := (trees.foldl (writtenIn none) #[]).filter (wanted.whole.holds ·.extent)
  let order (a b : Written) := a.extent.1 < b.extent.1 || a.extent.1 == b.extent.1 && a.extent.2 > b.extent.2
  let written := written.qsort order
  let named := written.filter fun each => each.info.isBinder && each.info.expr.isConst
  let some own := named.find? (wanted.name.holds ·.extent) <|> named[0]? | return Json.null
  let name := own.info.expr.constName!
  -- An `example` is in no environment but the one that was recorded with it.
  let env := (← getEnv).setExporting false
  setEnv (if env.contains name then env else own.context.env.setExporting false)
  let some constant := (← getEnv).find? name | return Json.null
  let declared := declaredNames (← getScope)
  liftTermElabM <| tryCatchRuntimeEx
    (describe params wanted (signatureEnd wanted snapshot.stx) written declared described constant)
    fun _ => return Json.null

def all (_ : Request) (params : Params) : RequestM Json := do
  let described ← IO.mkRef ({} : NameMap Json)
  let found ← params.declarations.mapM fun wanted =>
    answerAt wanted.name.2 (declaration params described wanted)
  let descriptions := (← described.get).toList.map fun (name, json) => (name.toString, json)
  return Json.mkObj [("declarations", Json.arr found), ("constants", Json.mkObj descriptions)]

def usesVerso (_ : Json) : CommandElabM Bool := return (← getOptions).getBool `doc.verso

builtin_initialize
  serve `Declarations.all all
  register `Declarations.usesVerso usesVerso

end Formalist.Declarations
