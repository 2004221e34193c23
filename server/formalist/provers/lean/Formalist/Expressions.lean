import Lean
/-! Elaborated terms as JSON, which `expressions.py` reads. Only explicit arguments are kept. -/
open Lean Meta
namespace Formalist.Expressions

/-- A name that the user cannot write is empty. -/
def binderName (name : Name) : String :=
  if name.hasMacroScopes || name.isAnonymous then "" else name.toString

def node (kind : String) (fields : List (String × Json) := []) : Json :=
  Json.mkObj (("kind", kind) :: fields)

/-- In UTF-8 bytes. -/
abbrev Extent := Nat × Nat

def Extent.holds (outer inner : Extent) : Bool := outer.1 ≤ inner.1 && inner.2 ≤ outer.2

/-- What stays the same between a term as it was written and as it was stored in its declaration. -/
partial def shape (name : FVarId → Name) (e : Expr) : Expr :=
  e.replace fun
    | .fvar id => some (.fvar ⟨name id⟩)
    | .const constant (_ :: _) => some (.const constant [])
    | .sort _ => some (.sort .zero)
    | .mdata _ inner => some (shape name inner)
    | _ => none

/-- Where each shape of term is written, and where each name is bound, in the order of the text. -/
structure Sources where
  terms : Std.HashMap Expr (Array Extent) := {}
  binders : Std.HashMap Name (Array Extent) := {}

structure Context where
  sources : Sources := {}
  within : Extent := (0, 0)
  /-- The names in the source of the variables that were bound on the way here. -/
  names : Std.HashMap FVarId Name := {}
  /-- What is nested deeper stays as text. A `let` costs more, since its value may be copied. -/
  room : Nat := 80

structure State where
  types : Std.HashMap Expr Json := {}
  placed : Std.HashSet Extent := {}
  constants : NameSet := {}

abbrev EncodeM := ReaderT Context (StateRefT State MetaM)

/-- Equal terms take their places in turn; `(a b : T)` has one for both. -/
def claim (candidates : Option (Array Extent)) : EncodeM (Option Extent) := do
  let inside := (candidates.getD #[]).filter (← read).within.holds
  let placed := (← get).placed
  let some extent := inside.find? (!placed.contains ·) <|> inside.back? | return none
  modify fun state => { state with placed := state.placed.insert extent }
  return extent

def deeper (cost : Nat) : EncodeM α → EncodeM α := withReader fun c => { c with room := c.room - cost }

def verbatim (e : Expr) : MetaM Json := do
  let printed ← withOptions (·.setBool `pp.funBinderTypes true |>.setBool `pp.coercions.types true) (ppExpr e)
  return node "verbatim" [("text", " ".intercalate ((printed.pretty 100000).splitOn "\n"))]

def decimal? (e : Expr) : Option String := do
  guard (e.isAppOfArity ``OfScientific.ofScientific 5)
  let number (e : Expr) := e.rawNatLit? <|> e.nat?
  let (digits, exponent) := (toString (← number (e.getArg! 2)), ← number (e.getArg! 4))
  guard (exponent ≤ 400)
  if (e.getArg! 3).isConstOf ``Bool.false then return digits.pushn '0' exponent
  let padded := ("".pushn '0' (exponent + 1 - digits.length) ++ digits).toList
  return "".intercalate ((padded.insertIdx (padded.length - exponent) '.').map toString)

/-- The binder's own name, with a prime for each variable that it would shadow. -/
def unshadowing (name : Name) : MetaM Name := do
  let mut fresh := name.eraseMacroScopes
  if fresh == `_ || fresh.isAnonymous then fresh := `x
  while (← getLCtx).usesUserName fresh do fresh := fresh.appendAfter "'"
  return fresh

mutual
/-- A value has a `type`, which is JSON in a string so that both sides can cache it. -/
partial def term (e : Expr) : EncodeM Json := withIncRecDepth do
  let e := e.cleanupAnnotations
  let { sources, names, within, .. } ← read
  let extent ← if sources.terms.isEmpty then pure none else
    claim sources.terms[shape (names.getD · .anonymous) e]?
  let type := (← inferType e).cleanupAnnotations
  let mut json ← withReader ({ · with within := extent.getD within }) do
    if !type.isSort && (← isProp type) then return node "proof" else untyped e
  if let some extent := extent then json := json.setObjVal! "at" (toJson extent)
  if type.isSort || json == node "proof" then return json
  return json.setObjVal! "type" (← cachedType type)

partial def cachedType (type : Expr) : EncodeM Json := do
  if let some json := (← get).types[type]? then return json
  let json : Json := (← withReader ({ · with sources := {}, room := 20 }) (term type.headBeta)).compress
  modify fun state => { state with types := state.types.insert type json }
  return json

partial def untyped (e : Expr) : EncodeM Json := do
  if let some digits := (e.nat? <|> e.rawNatLit?).map toString <|> decimal? e then
    return node "number" [("digits", digits)]
  if (← read).room == 0 && !e.isFVar && !e.isConst then return ← verbatim e
  if e.isSorry then return node "verbatim" [("text", "sorry")]
  match e with
  | .sort level => return node (if level.isAlwaysZero then "prop" else "type")
  | .forallE name domain body info =>
    let kind ← if info.isInstImplicit then pure "instance" else if ← isProp domain then pure "implies"
      else if ← pure body.hasLooseBVars <||> isProp e then pure "forall" else pure "function"
    binder kind name domain body info
  | .lam name domain body info => binder "lambda" name domain body info
  | .letE name domain value body _ =>
    if ← isProp domain then return ← term (body.instantiate1 value)
    let encoded ← term value
    binding name body fun fresh inner => withLetDecl fresh domain value fun x =>
      return node "let" [("name", fresh.toString), ("value", encoded), ("body", ← deeper 10 (inner x))]
  | _ =>
    match e.getAppFn with
    | .const name _ =>
      if ← isMatcher name then return ← verbatim e
      modify fun state => { state with constants := state.constants.insert name }
      return node "constant" [("name", name.toString), ("args", ← arguments e)]
    | .fvar id =>
      if e.isApp then return node "call" [("function", ← term e.getAppFn), ("args", ← arguments e)]
      if (← id.getBinderInfo).isInstImplicit then return node "verbatim" [("text", "inferInstance")]
      return node "variable" [("name", (← id.getUserName).eraseMacroScopes.toString)]
    | .lam .. => term e.headBeta
    | _ => verbatim e

/-- `declare` binds the name that it is given, and gets the body over that variable from its second argument. -/
partial def binding (name : Name) (body : Expr) (declare : Name → (Expr → EncodeM Json) → EncodeM Json) :
    EncodeM Json := do
  let extent ← claim (← read).sources.binders[name]?
  let json ← declare (← unshadowing name) fun x =>
    withReader (fun c => { c with names := c.names.insert x.fvarId! name }) (term (body.instantiate1 x))
  return json.setObjVal! "bound" (toJson extent)

partial def binder (kind : String) (name : Name) (domain body : Expr) (info : BinderInfo) : EncodeM Json := do
  let encoded ← term domain
  let isProof ← isProp domain
  let isMentioned := !name.hasMacroScopes || body.hasLooseBVars && !isProof && !info.isInstImplicit
  binding name body fun fresh inner =>
    withLocalDecl (if isMentioned then fresh else name) info domain fun x => return node kind [
      ("name", fresh.toString), ("domain", encoded), ("body", ← inner x), ("proof", isProof)]

partial def arguments (e : Expr) : EncodeM Json := do
  let parameters := (← getFunInfoNArgs e.getAppFn e.getAppNumArgs).paramInfo
  let mut explicit := #[]
  for argument in e.getAppArgs, i in [0:e.getAppNumArgs] do
    if parameters[i]?.all (·.isExplicit) then explicit := explicit.push (← deeper 1 (term argument))
  return Json.arr explicit
end

def encode (e : Expr) : MetaM Json := (term e |>.run {}).run' {}

/-- A variable of the local context, with its type. -/
def encodeVariable (x : Expr) : MetaM Json := do
  let declaration ← x.fvarId!.getDecl
  return Json.mkObj [
    ("name", binderName declaration.userName), ("type", ← encode (← instantiateMVars declaration.type))]

end Formalist.Expressions
