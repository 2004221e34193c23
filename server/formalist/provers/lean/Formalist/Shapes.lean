import Formalist.Goals
import Formalist.Names
/-! What the portfolio needs to know of a goal. `proving/shapes.py` reads it. -/
open Lean Meta Elab Formalist.Goals
namespace Formalist.Shapes

/-- Each with the number of its last arguments that are its operands. -/
def operators : List (Name × Nat) := [
  (``And, 2), (``Or, 2), (``Iff, 2), (``Not, 1), (``Eq, 2), (``Ne, 2), (``LE.le, 2), (``LT.lt, 2), (``GE.ge, 2),
  (``GT.gt, 2), (``Dvd.dvd, 2), (``HAdd.hAdd, 2), (``HSub.hSub, 2), (``HMul.hMul, 2), (``HDiv.hDiv, 2),
  (``HMod.hMod, 2), (``HPow.hPow, 2), (``Neg.neg, 1), (`Inv.inv, 1),
  (``Nat.cast, 1), (`Even, 1), (`Odd, 1)]

def headName (e : Expr) : String := (e.getAppFn.constName?.map toString).getD ""

def writable (name : Name) : String := if name.hasMacroScopes || name.isAnonymous then "" else name.toString

def printed (e : Expr) : MetaM String := do
  return (← withOptions (·.setBool `pp.coercions.types true) (ppExpr e)).pretty 100000

def numberTypes : List String := ["Nat", "Int", "Rat", "Real", "Complex", "NNReal"]

/-- Logic and arithmetic are opened. Other terms are atoms, which have a text if they are numbers. -/
partial def formula (e : Expr) : MetaM Json := withIncRecDepth do
  let e := e.cleanupAnnotations.headBeta
  let type := headName (← whnfR (← inferType e))
  let node (head : String) (args : Array Expr := #[]) (text := "") (type := type) : MetaM Json :=
    return Json.mkObj [("head", head), ("type", type), ("text", text), ("args", Json.arr (← args.mapM formula))]
  let binder (head : String) (name : Name) (domain body : Expr) (explicit : Bool) := do
    let name := (← getLCtx).getUnusedName name
    withLocalDeclD name domain fun x => do
      node head #[body.instantiate1 x] (if explicit then toString name else "") (headName domain)
  if let some value := e.nat? then return ← node "numeral" #[] (toString value)
  if let .forallE name domain body info := e then
    return ← if !body.hasLooseBVars then node "implies" #[domain, body]
      else binder "forall" name domain body info.isExplicit
  if let some (_, .lam name domain body _) := e.app2? ``Exists then return ← binder "exists" name domain body true
  if let some count := e.getAppFn.constName?.bind (operators.lookup ·) then
    if e.getAppNumArgs ≥ count then return ← node (headName e) (e.getAppArgs.extract (e.getAppNumArgs - count))
  let text ← if numberTypes.contains type then printed e else pure ""
  if e.isFVar then node "variable" #[] text
  else if e.getAppFn.isFVar then node "call" e.getAppArgs text
  else node (headName e) #[] text

/-- The constructors of a type, each with its explicit fields and whether they are recursive. -/
def constructors (type : Expr) : MetaM (Option Json) := do
  let some name := (← whnf type).getAppFn.constName? | return none
  let .inductInfo info ← getConstInfo name | return none
  if isClass (← getEnv) name then return none
  let each ← info.ctors.mapM fun constructor => do
    forallTelescope (← getConstInfo constructor).type fun xs _ => do
      let fields ← (xs.extract info.numParams).filterMapM fun x => do
        let field ← x.fvarId!.getDecl
        return if field.binderInfo.isExplicit then
          some (toJson (writable field.userName, field.type.getForallBody.isAppOf name)) else none
      return toJson (constructor.componentsRev.head!, fields)
  return Json.mkObj [("name", toJson name), ("indexed", info.numIndices != 0), ("constructors", toJson each)]

def moduleIndex (env : Environment) (name : Name) : Nat :=
  ((env.getModuleIdxFor? name).map (·.toNat)).getD env.header.modules.size

def isUnfoldable (name : Name) : MetaM Bool := do
  let env ← getEnv
  let some (.defnInfo { type, .. }) := env.find? name | return false
  return !(env.isProjectionFn name || isInstanceCore env name || isMatcherCore env name || isAuxRecursor env name
    || (← isClass? type.getForallBody).isSome || type.getForallBody.isSort && !type.getForallBody.isProp
    || [``Not, ``Ne, ``ite, ``dite, ``GE.ge, ``GT.gt, ``autoParam, ``optParam].contains name)

/-- Those that the statements use, the latest first, and those of the same module that these use in turn. -/
def definitions (target : Expr) (hypotheses : Array Expr) : MetaM (Array Json) := do
  let env ← getEnv
  let used := (#[target] ++ hypotheses).flatMap (·.getUsedConstants)
  let direct := (← used.toList.eraseDups.filterM isUnfoldable).mergeSort (moduleIndex env · ≥ moduleIndex env ·)
  let helpers ← (direct.take 4).flatMapM fun name => do
    let inner := (((env.find? name).bind (·.value?)).map (·.getUsedConstants)).getD #[]
    inner.toList.filterM fun each => pure (moduleIndex env each == moduleIndex env name) <&&> isUnfoldable each
  (direct ++ helpers).eraseDups.toArray.filterMapM fun name => do
    let some written ← Names.written? name | return none
    if name.isInternalDetail && !isPrivateName name then return none
    let root := (rootOf? env name).getD .anonymous
    return Json.mkObj [
      ("name", toJson written), ("recursive", ← isRecursiveDefinition name), ("core", [`Init, `Std].contains root),
      ("direct", direct.contains name), ("in_target", target.getUsedConstants.contains name)]

/-- `tactics` and `constants` are asked about, and those that exist here come back. -/
def shape (_ : Nat) (state : GoalState) (wanted : Array String × Array String) : TermElabM Json := do
  let (env, context) := (← getEnv, ← getLCtx)
  let target ← instantiateMVars (← state.goal.getType)
  let visible ← locals
  let hypotheses ← visible.filterMapM fun each => do
    if ← isProp each.type then some <$> instantiateMVars each.type else pure none
  let described ← visible.mapM fun each => do
    let type ← instantiateMVars each.type
    let isShadowed := (context.findFromUserName? each.userName).any (·.fvarId != each.fvarId)
    return Json.mkObj [
      ("name", if isShadowed then "" else writable each.userName), ("type", headName (← whnfR type)),
      ("claim", ← if ← isProp type then formula type else pure Json.null),
      ("data", toJson (← constructors type)), ("in_target", target.containsFVar each.fvarId),
      ("varies", !type.isForall && !type.isSort && (← isClass? type).isNone && !each.isLet)]
  let binders ← forallTelescope (← whnf target) fun xs _ => xs.mapM fun x => do
    return (writable (← x.fvarId!.getUserName), ← isProof x)
  return Json.mkObj [
    ("status", "ran"), ("locals", toJson described), ("target", ← formula target), ("binders", toJson binders),
    ("data", toJson (← constructors target)), ("definitions", toJson (← definitions target hypotheses)),
    ("available", toJson (wanted.1.filter (Parser.runParserCategory env `tactic · |>.isOk)
      ++ wanted.2.filter (env.contains ·.toName)))]

builtin_initialize registerOnGoal `Shapes.shape shape

end Formalist.Shapes
