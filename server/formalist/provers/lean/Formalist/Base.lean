import Lean
/-!
What every module of the plugin shares: RPC methods that run at a place in an unmodified document.

A module `Formalist.M` offers a method with ``builtin_initialize register `M.name handler``, and Python
calls it as `session.call(document, offset, "M.name", params)`.
-/
open Lean Elab Command Server Snapshots
namespace Formalist

structure Request where
  /-- In UTF-8 bytes. -/
  offset : Nat
  /-- Commands to run first, such as the `open X` of an `open X in`. -/
  preamble : Array String
  params : Json
  deriving FromJson, ToJson

-- `AsyncList` moved from the namespace `IO` to `Lean`.
open IO in
/-- The state before the command at `offset`. There is none if the imports could not be loaded. -/
partial def snapshotBefore (offset : Nat) (last : Option Snapshot) :
    AsyncList IO.Error Snapshot → Option Snapshot
  | .nil => last
  | .delayed rest => rest.get.toOption.bind (snapshotBefore offset last)
  | .cons snapshot rest =>
    if snapshot.endPos.byteIdx < offset then snapshotBefore offset snapshot rest
    else if last.isSome && snapshot.stx.getPos?.any (·.byteIdx ≥ offset) then last
    else snapshot

/--
Runs `action` on a copy of the state, and interrupts it once `stop` holds, which gives `none`.
What it prints is dropped, since standard output carries the protocol.
-/
def isolated (stop : BaseIO Bool) (action : CommandElabM α) : CommandElabM (Option α) := do
  let token ← IO.CancelToken.new
  let finished ← IO.mkRef false
  discard <| BaseIO.asTask (prio := .dedicated) do
    while !(← finished.get) do
      IO.sleep 20
      if ← stop then
        token.set
        break
  let run := (action.run { ← read with cancelTk? := some token }).run' (← get)
  let (_, result) ← (IO.FS.withIsolatedStreams run.toBaseIO : BaseIO _)
  finished.set true
  if ← token.isSet then return none
  match result with
  | .ok value => return some value
  | .error error => throw error

/-- As `isolated`, for at most `milliseconds`. Cancelling the request stops it too. -/
def within (milliseconds : Nat) (action : CommandElabM α) : CommandElabM (Option α) := do
  let deadline := (← IO.monoMsNow) + milliseconds
  let request := (← read).cancelTk?
  let stop : BaseIO Bool := do
    if let some token := request then
      if ← token.isSet then return true
    return (← IO.monoMsNow) > deadline
  isolated stop action

/-- Maps over a few threads of their own: Lean's pool may be busy with the rest of the file. -/
def inParallel (items : Array α) (action : α → CommandElabM β) : CommandElabM (Array β) := do
  let (context, state) := (← read, ← get)
  let size := (items.size + 3) / 4
  let tasks ← (Array.range (min 4 items.size)).mapM fun i => do
    let share := (items.extract (i * size) ((i + 1) * size)).mapM action
    (EIO.asTask (prio := .dedicated) ((share.run context).run' state) : BaseIO _)
  tasks.flatMapM fun task => match task.get with
    | .ok results => pure results
    | .error error => throw error

/-- Elaborates `text`, which must be exactly one command. Errors go to the message log. -/
def runCommand (text : String) : CommandElabM Unit := do
  let input := Parser.mkInputContext text (← read).fileName
  let scope ← getScope
  let context : Parser.ParserModuleContext :=
    { env := ← getEnv, options := scope.opts, currNamespace := scope.currNamespace, openDecls := scope.openDecls }
  let (command, rest, messages) := Parser.parseCommand input context {} {}
  modify ({ · with messages })
  if messages.hasErrors then return
  withReader ({ · with fileMap := input.fileMap, cmdPos := 0 }) <| withRef command do
    if Parser.isTerminalCommand command || rest.pos.byteIdx < text.utf8ByteSize then
      logError "expected exactly one declaration"
    else
      elabCommand command

/-- The first component of the name of the module that `name` is imported from. -/
def rootOf? (env : Environment) (name : Name) : Option Name :=
  -- `moduleNames` would copy the whole list.
  (env.getModuleIdxFor? name).bind fun index => env.header.modules[index.toNat]?.map (·.module.getRoot)

def setOption (name : Name) (value : Bool) : CommandElabM Unit :=
  modifyScope fun scope => { scope with opts := scope.opts.setBool name value }

/-- Runs `action` on the state at `offset`. It gives `null` if that place cannot be reached. -/
def answerAt [ToJson β] (offset : Nat) (action : Snapshot → CommandElabM β) : RequestM Json := do
  let context ← read
  let some snapshot := snapshotBefore offset none context.doc.cmdSnaps | return Json.null
  let answer := isolated context.cancelTk.wasCancelledByCancelRequest do
    modify ({ · with messages := {}, infoState := { enabled := false } })
    setOption `Elab.async false
    action snapshot
  toJson <$> RequestM.runCommandElabM snapshot answer

/-- Offers `handler` as the method `name`, for work at any number of places. -/
def serve [FromJson α] (name : Name) (handler : Request → α → RequestM Json) : IO Unit :=
  registerBuiltinRpcProcedure (`Formalist ++ name) Request Json fun request => do
    let params : α ← RequestM.parseRequestParams α request.params
    RequestM.asTask (handler request params)

/-- Offers `handler` as the method `name`, which runs at the request's place. -/
def register [FromJson α] [ToJson β] (name : Name) (handler : α → CommandElabM β) : IO Unit :=
  serve name fun request params => answerAt request.offset fun _ => do
    request.preamble.forM runCommand
    handler params

/-- Waits for all that precedes the place, proofs included, so that later deadlines count our work only. -/
def reach (_ : Json) : CommandElabM Bool := do
  discard <| IO.wait (← getEnv).checked
  return true

builtin_initialize register `Base.reach reach

end Formalist
