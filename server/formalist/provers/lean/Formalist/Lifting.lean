import Formalist.Goals
import Formalist.Automation
import Formalist.Check
/-! A goal and its context as text that elaborates back to them, from which Python composes a lemma. -/
open Lean Meta Elab Command Formalist.Goals
namespace Formalist.Lifting

/-- From the most readable way of printing to the most exact. -/
def styles : List (List Name) :=
  let typed := [`pp.funBinderTypes, `pp.coercions.types]
  [[], typed, `pp.numericTypes :: typed, `pp.analyze :: typed, [`pp.explicit, `pp.funBinderTypes], [`pp.all]]

def shown (style : List Name) (e : Expr) : MetaM String :=
  withOptions ((`pp.deepTerms :: style).foldl (·.setBool · true)) do
    return (← ppExpr e).pretty 1000000

def readsAs (e : Expr) (type? : Option Expr) (text : String) : TermElabM Bool := withoutModifyingState do
  let .ok stx := Parser.runParserCategory (← getEnv) `term text | return false
  let attempt := withSource text <| Term.withoutErrToSorry do
    let again ← instantiateMVars (← Term.elabTermAndSynthesize stx type?)
    if again.hasExprMVar || again.hasSyntheticSorry then return false
    isDefEq again e
  tryCatchRuntimeEx attempt fun _ => return false

/-- A proof inside a term is printed as `⋯`, and has to be found again. `n.succ` is no pattern. -/
def faithfully (e : Expr) (type? : Option Expr := none) : TermElabM (Option String) := do
  if e.hasExprMVar then return none
  let hasMatch ← e.getUsedConstants.anyM (isMatcher ·)
  styles.findSomeM? fun style => do
    let text ← withOptions (if hasMatch then (·.setBool `pp.fieldNotation false) else id) (shown style e)
    let texts := ["assumption", "omega", "simp_all"].map fun tactic => text.replace "⋯" s!"(by {tactic})"
    let isBare := style.isEmpty && text.contains '↑'
    if isBare then return none else texts.eraseDups.findM? (readsAs e type?)

/-- `needs` are places in the context. -/
def part (context : Array LocalDecl) (type : Expr) (value? : Option Expr) : TermElabM Json := do
  let (type, value?) := (← instantiateMVars type, ← value?.mapM instantiateMVars)
  let parts := type :: value?.toList
  return Json.mkObj [
    ("text", toJson (← faithfully type)), ("plain", ← shown [] type),
    ("value", toJson (← value?.mapM fun value => return (← faithfully value type).getD "⋯")),
    ("needs", toJson ((Array.range context.size).filter fun i => parts.any (·.containsFVar context[i]!.fvarId))),
    ("is_proposition", ← isProp type)]

/-- With a name for each variable that has none or is shadowed. -/
def accessible (context : LocalContext) (all : Array LocalDecl) : MetaM LocalContext :=
  all.foldlM (init := context) fun named each => do
    if !each.userName.hasMacroScopes && (context.findFromUserName? each.userName).any (·.fvarId == each.fvarId) then
      return named
    let isUnnamed := each.userName.hasMacroScopes && (← isProp each.type) && (← isClass? each.type).isNone
    let stem := if isUnnamed then "h" else each.userName.eraseMacroScopes.toString (escape := false)
    let choices := ["", "'", "₁", "₂", "₃"].map (Name.mkSimple <| stem ++ ·)
    let name := (choices.find? (!named.usesUserName ·)).getD (named.getUnusedName (.mkSimple stem))
    return named.setUserName each.fvarId name

def context (_ : Nat) (state : GoalState) (_ : Json) : TermElabM Json := do
  let original ← locals
  let whole ← underContext state.goal
  withLCtx (← accessible (← getLCtx) original) (← getLocalInstances) do
    let all ← locals
    let entries ← (all.zip original).mapM fun (each, old) => do
      let value? ← if ← isProp each.type then pure none else pure each.value?
      return (← part all each.type value?).mergeObj <| Json.mkObj [
        ("name", each.userName.toString), ("is_hidden", each.userName != old.userName),
        ("is_instance", (← isClass? each.type).isSome && (each.binderInfo.isInstImplicit || !(← isProp each.type))),
        ("is_implicit", each.binderInfo.isImplicit || each.binderInfo.isStrictImplicit)]
    let target ← instantiateMVars (← state.goal.getType)
    let encoding := ((all.map (·.type)).push target).mapM fun type => do Expressions.term (← instantiateMVars type)
    let (terms, seen) ← (encoding.run {}).run {}
    return Json.mkObj [
      ("status", "ran"), ("locals", toJson entries), ("target", ← part all target none),
      ("universes", toJson ((collectLevelParams {} whole).params.map (·.toString))),
      ("terms", toJson terms), ("constants", toJson (seen.constants.toList.map (·.toString)))]

/-- Whether quick tactics find the locals at these places contradictory. -/
def absurd (_ : Nat) (_ : GoalState) (params : Array Nat × Array String × Nat) : TermElabM Json := do
  let (places, tactics, heartbeats) := params
  let (all, env) := (← locals, ← getEnv)
  let goal ← instantiateMVars (← mkForallFVars (places.map (all[·]!.toExpr)) (mkConst ``False))
  let tactics := tactics.filterMap (Parser.runParserCategory env `tactic · |>.toOption)
  let found ← withLCtx {} #[] (tactics.anyM (Automation.proves heartbeats goal))
  return Json.mkObj [("status", "ran"), ("absurd", found)]

/-- The section's variables and universes. -/
def «section» (_ : Json) : CommandElabM Json := do
  let scope ← getScope
  runTermElabM fun variables => do
    let included := scope.includedVars.filterMap (← read).sectionFVars.find?
    let entries ← variables.mapM fun x => do
      let each ← x.fvarId!.getDecl
      return Json.mkObj [
        ("name", if each.userName.hasMacroScopes then "" else each.userName.toString),
        ("plain", ← shown [] (← instantiateMVars each.type)),
        ("is_explicit", each.binderInfo.isExplicit), ("is_included", included.contains x)]
    return Json.mkObj [("variables", toJson entries), ("universes", toJson ((← Term.getLevelNames).map (·.toString)))]

/-- The errors of each command, run one after the other. -/
def inTurn (params : Check.Params) : CommandElabM (Option (Array (Array String))) := within params.milliseconds do
  setOption `warningAsError false
  params.declarations.mapM Check.errors

builtin_initialize
  registerOnGoal `Lifting.context context
  registerOnGoal `Lifting.absurd absurd
  register `Lifting.section «section»
  register `Lifting.inTurn inTurn

end Formalist.Lifting
