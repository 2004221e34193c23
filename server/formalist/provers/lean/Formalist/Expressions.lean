import Lean
/-! Elaborated terms as JSON, which `expressions.py` reads. Only explicit arguments are kept. -/
open Lean Meta
namespace Formalist.Expressions

/-- A name that the user cannot write is empty. -/
def binderName (name : Name) : String :=
  if name.hasMacroScopes || name.isAnonymous then "" else name.toString

def node (kind : String) (fields : List (String × Json) := []) : Json :=
  Json.mkObj (("kind", kind) :: fields)

mutual
partial def encode (e : Expr) : MetaM Json := do
  let e := e.cleanupAnnotations
  if let some value := e.nat? <|> e.rawNatLit? then return node "number" [("digits", toString value)]
  match e with
  | .sort level => return node (if level.isZero then "prop" else "type")
  | .forallE name domain body info =>
    if body.hasLooseBVars then return ← binder "forall" name domain body info
    let kind := if ← isProp domain then "implies" else "function"
    return node kind [("domain", ← encode domain), ("body", ← encode body)]
  | .lam name domain body info => binder "lambda" name domain body info
  | _ =>
    match e.getAppFn with
    | .const name _ => return node "constant" [("name", name.toString), ("args", ← arguments e)]
    | .fvar id =>
      return node "variable" [("name", (← id.getUserName).eraseMacroScopes.toString), ("args", ← arguments e)]
    | _ => return node "verbatim" [("text", toString (← ppExpr e))]

partial def binder (kind : String) (name : Name) (domain body : Expr) (info : BinderInfo) : MetaM Json := do
  let name := (← getLCtx).getUnusedName name.eraseMacroScopes
  withLocalDecl name info domain fun x =>
    return node kind [("name", name.toString), ("domain", ← encode domain), ("body", ← encode (body.instantiate1 x))]

partial def arguments (e : Expr) : MetaM Json := do
  let parameters := (← getFunInfoNArgs e.getAppFn e.getAppNumArgs).paramInfo
  let mut explicit := #[]
  for argument in e.getAppArgs, i in [0:e.getAppNumArgs] do
    if parameters[i]?.all (·.isExplicit) then explicit := explicit.push (← encode argument)
  return Json.arr explicit
end

/-- A variable of the local context, with its type. -/
def encodeVariable (x : Expr) : MetaM Json := do
  let declaration ← x.fvarId!.getDecl
  return Json.mkObj [
    ("name", binderName declaration.userName), ("type", ← encode (← instantiateMVars declaration.type))]

end Formalist.Expressions
