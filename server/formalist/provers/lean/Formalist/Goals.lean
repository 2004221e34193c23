import Formalist.Base
import Formalist.Audit
/-! Goal states, kept here under keys while a search goes on, and tactics run on them. -/
open Lean Meta Elab Command Server
namespace Formalist.Goals

structure GoalState where
  context : ContextInfo
  goal : MVarId
  levelNames : List Name
  /-- The environment before the declaration. -/
  before : Environment

/-- By search, and then by key. -/
builtin_initialize states : IO.Ref (Std.HashMap Nat (Std.HashMap String GoalState)) ← IO.mkRef {}
/-- Work that went on after it was interrupted. -/
builtin_initialize runaways : IO.Ref (Array (Task Unit)) ← IO.mkRef #[]

def GoalState.run (state : GoalState) (token : Option IO.CancelToken) (action : TermElabM α) : IO α :=
  state.context.runMetaM {} <| withTheReader Core.Context ({ · with cancelTk? := token }) do
    enableInfoTree false
    let name := state.context.parentDecl?.getD `_example
    withDeclNameForAuxNaming name <| withCurrHeartbeats <| state.goal.withContext <|
      action.run' { declName? := name } { levelNames := state.levelNames }

def locals : MetaM (Array LocalDecl) :=
  return (← getLCtx).foldl (init := #[]) fun all each => if each.isImplementationDetail then all else all.push each

def underContext (goal : MVarId) : MetaM Expr := goal.withContext do
  instantiateMVars (← mkForallFVars ((← locals).map (·.toExpr)) (← instantiateMVars (← goal.getType)) (usedLetOnly := false))

/-- Keeps the goals as they now stand, and describes them. -/
def keep (search : Nat) (parent : GoalState) (goals : List MVarId) : MetaM (List Json) := do
  let context := { parent.context with env := ← getEnv, mctx := ← getMCtx, ngen := ← getNGen }
  goals.mapM fun goal => goal.withContext do
    let (target, whole) := (← instantiateMVars (← goal.getType), ← underContext goal)
    let names := (← locals).map fun each => if each.userName.hasMacroScopes then .anonymous else each.userName
    let key := toString (hash (whole, names))
    states.modify fun all => all.modify search (·.insertIfNew key { parent with context, goal })
    let env ← getEnv
    goal.setTag .anonymous
    -- The text is stated again as a theorem, where a bare `↑n` would not say what it is cast to.
    let text ← withOptions (·.setBool `pp.coercions.types true) (ppGoal goal)
    return Json.mkObj [
      ("key", key), ("text", text.pretty 100),
      ("symbols", toJson (whole.getUsedConstants.filter (!isInstanceCore env ·))),
      ("independent", (← isProp target) && !whole.hasExprMVar && !target.hasSorry)]

/-! ## Opening a hole, and replaying a proof -/

structure Declaration where
  text : String
  /-- The search that is to have the goals of the `sorry` at the byte `hole`. -/
  search : Option Nat
  hole : Nat
  /-- Whether the goals after the first are wanted too. -/
  all : Bool
  milliseconds : Nat
  deriving FromJson

def recordedAt (hole : Nat) (trees : List InfoTree) : List (ContextInfo × Info) :=
  trees.flatMap fun tree => tree.foldInfo (init := []) fun context info found =>
    let range := info.stx.getRange?.map fun range => (range.start.byteIdx, range.stop.byteIdx)
    if range == some (hole, hole + "sorry".length) then found ++ [(context, info)] else found

def isTactic (here : List (ContextInfo × Info)) : Bool := here.any (·.2 matches .ofTacticInfo _)

/-- The lists of goals before the `sorry`, which is reached once for each goal of an `all_goals`. -/
def statesAt (params : Declaration) (before : Environment) (here : List (ContextInfo × Info)) :
    IO (List (GoalState × List MVarId)) := do
  let state (context : ContextInfo) (goal : MVarId) : GoalState := { context, goal, levelNames := [], before }
  let tactics := here.filterMap fun
    | (context, .ofTacticInfo info) => do
      guard (info.stx.getKind.toString.endsWith "Sorry")
      let goals := if params.all then info.goalsBefore else info.goalsBefore.take 1
      return (state { context with mctx := info.mctxBefore } (← goals.head?), goals)
    | _ => none
  if isTactic here then return tactics
  here.filterMapM fun
    | (context, .ofTermInfo info) => context.runMetaM info.lctx do
      let type ← info.expectedType?.getDM (inferType info.expr)
      let goal := (← withLocalInstances (info.lctx.decls.toList.filterMap id) (mkFreshExprSyntheticOpaqueMVar type)).mvarId!
      return some (state { context with mctx := ← getMCtx, ngen := ← getNGen } goal, [goal])
    | _ => pure none

/-- The declaration itself is among the hypotheses, for recursion. Without it no proof can be circular. -/
def withoutRecursion (goal : MVarId) : MetaM MVarId := goal.withContext do
  (← getLCtx).foldrM (init := goal) fun each goal => if each.isAuxDecl then goal.tryClear each.fvarId else pure goal

/-- An `example` is in no environment but the one that was recorded with it. -/
def auditOf (before : Environment) (trees : List InfoTree) : CommandElabM Audit := do
  let declared := trees.flatMap fun tree => tree.foldInfo (init := []) fun
    | context, .ofTermInfo { isBinder := true, expr := .const name _, .. }, found => (context.env, name) :: found
    | _, _, found => found
  if let some (env, name) := declared.head? then
    unless ((← getEnv).setExporting false).contains name do setEnv env
  liftCoreM (audit before (declared.toArray.map (·.2)))

/-- Notes the environment at the `sorry`. The one that info trees record already has the declaration in it. -/
def noteEnvironment (hole : Nat) (found : IO.Ref Environment) : CommandElabM Unit :=
  let value : Term.TermElab := fun stx _ => do
    if stx.getPos?.any (·.byteIdx == hole) then found.set (← getEnv)
    throwUnsupportedSyntax
  modifyEnv fun env => Term.termElabAttribute.ext.addEntry env
    { key := ``Parser.Term.sorry, declName := `sorry, isBuiltin := true, value }

def elaborate (params : Declaration) : CommandElabM (Option Json) := within params.milliseconds do
  let before ← getEnv
  setOption `warningAsError false
  modify ({ · with infoState := { enabled := true } })
  let atHole ← IO.mkRef before
  noteEnvironment params.hole atHole
  runCommand params.text
  let errors ← ((← get).messages.toList.filter (·.severity matches .error)).mapM (·.data.toString)
  let trees := (← get).infoState.substituteLazy.get.trees.toList
  let checked := Json.mkObj [("errors", toJson errors), ("audit", toJson (← auditOf before trees))]
  let some search := params.search | return checked
  states.modify (·.insertIfNew search {})
  let env ← atHole.get
  let here := (recordedAt params.hole trees).map fun (context, info) => ({ context with env }, info)
  let visits ← (← statesAt params before here).mapM fun (state, goals) => state.run none do
    let levelNames := (collectLevelParams {} (← underContext state.goal)).params.toList
    keep search { state with levelNames } (← goals.mapM (withoutRecursion ·))
  let name := (here.head?.bind (·.1.parentDecl?)).map fun name => (privateToUserName? name).getD name
  return checked.mergeObj (Json.mkObj [("visits", toJson visits), ("tactic", isTactic here), ("name", toJson name)])

/-! ## Work on a state -/

def failure (status message : String) : Json := Json.mkObj [("status", status), ("message", message)]

/-- Answers by the deadline even if `work` ignores its token, as huge numerals and native code do. -/
def bounded (milliseconds : Nat) (work : IO.CancelToken → IO Json) : RequestM Json := do
  let (request, token) := ((← read).cancelTk, ← IO.CancelToken.new)
  let deadline := (← IO.monoMsNow) + milliseconds
  let (answer, late) := (← IO.Promise.new (α := Json), failure "timed out" "It did not finish in time.")
  let task ← BaseIO.asTask (prio := .dedicated) do
    answer.resolve <| match ← IO.FS.withIsolatedStreams (work token).toBaseIO with
      | (_, .ok answer) => answer
      | (_, .error error) => failure "failed" (toString error)
  discard <| BaseIO.asTask (prio := .dedicated) do
    let mut overdue := 0
    while overdue < 25 && !(← IO.hasFinished task) do
      IO.sleep 10
      if (← IO.monoMsNow) > deadline || (← request.wasCancelledByCancelRequest) then
        token.set
        overdue := overdue + 1
    unless ← IO.hasFinished task do runaways.modify (·.push task)
    answer.resolve late
  -- Unlike `IO.waitAny`, this gives the thread's place in Lean's pool to other requests and parallel tactics.
  let result ← IO.wait answer.result?
  return if ← token.isSet then late else result.getD late

structure Work (α : Type) where
  search : Nat
  key : String
  milliseconds : Nat
  input : α
  deriving FromJson

/-- Offers `handler` as a method on a kept state. Its status is `lost` if this process does not have that. -/
def registerOnGoal [FromJson α] (name : Name) (handler : Nat → GoalState → α → TermElabM Json) : IO Unit :=
  serve name fun _ (work : Work α) => do
    let some state := (← states.get)[work.search]?.bind (·[work.key]?) | return failure "lost" ""
    bounded work.milliseconds fun token => state.run token do
      tryCatchRuntimeEx (handler work.search state work.input) fun error =>
        return failure "failed" (← error.toMessageData.toString)

/-- Has the kernel check the proof of a goal. -/
def certify (state : GoalState) : MetaM Audit := do
  let proof ← instantiateMVars (.mvar state.goal)
  if proof.hasSorry then throwError "the proof has a `sorry`"
  if proof.hasExprMVar then throwError "the proof has unknowns left in it"
  let closed ← Closure.mkValueTypeClosure (← instantiateMVars (← state.goal.getType)) proof (zetaDelta := true)
  let name ← mkAuxDeclName `_step
  addDecl <| .opaqueDecl
    { name, levelParams := closed.levelParams.toList, type := closed.type, value := closed.value, isUnsafe := false }
  audit state.before #[name]

def applyTactic (search : Nat) (state : GoalState) (tactic : Syntax) : TermElabM Json := do
  let goals ← Term.withoutErrToSorry <| Tactic.run state.goal <| Tactic.withoutRecover do
    Tactic.evalTactic tactic
    Term.synthesizeSyntheticMVarsNoPostponing
  let logged := (← Core.getMessageLog).toList
  if let some error := logged.find? (·.severity matches .error) then throwError error.data
  let notes ← (logged.filter (·.severity matches .information)).mapM (·.data.toString)
  let found ← if goals.isEmpty then certify state else pure {}
  return Json.mkObj [
    ("status", "ran"), ("goals", toJson (← keep search state goals)), ("audit", toJson found), ("notes", toJson notes)]

def withSource (text : String) (action : TermElabM α) : TermElabM α :=
  withTheReader Core.Context ({ · with fileMap := FileMap.ofString text }) action

/-- For Formalist's own tactics, whose errors nobody reads: printing one can cost more than the tactic. -/
def step (search : Nat) (state : GoalState) (text : String) : TermElabM Json := do
  let text := "by\n" ++ text
  match Parser.runParserCategory (← getEnv) `term text with
  | .error message => return failure "failed" message
  | .ok stx => tryCatchRuntimeEx (withSource text (applyTactic search state stx[1])) fun _ => return failure "failed" ""

/-- Forgets a search, and says whether something is running that only a restart will stop. -/
def close (_ : Request) (search : Nat) : RequestM Json := do
  states.modify (·.erase search)
  return toJson (← (← runaways.get).anyM fun task => return !(← IO.hasFinished task))

builtin_initialize
  register `Goals.elaborate elaborate
  registerOnGoal `Goals.step step
  serve `Goals.close close

end Formalist.Goals
