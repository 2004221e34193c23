import Formalist.Base
/-!
The file's messages, as Lean's own reporter would publish them. That one also collects every reference in
the file, twice, and polls every open task whenever one ends, which costs as much as checking the file.
-/
open Lean Server Language
namespace Formalist.Report

structure Params where
  /-- How many steps earlier answers have covered. A step is the header or one command. -/
  steps : Nat
  milliseconds : Nat
  deriving FromJson

structure Answer where
  steps : Nat
  diagnostics : Array Lsp.Diagnostic := #[]
  fatal : Bool := false
  /-- Where the next step starts, if there is one. -/
  line : Option Nat := none
  deriving ToJson

/-- A step's last child holds the rest of the file. -/
def after : Nat → SnapshotTree → Option SnapshotTree
  | 0, tree => tree
  | steps + 1, tree => tree.children.back?.bind (after steps ·.get)

partial def readOn (text : FileMap) (deadline : Nat) (answer : Answer) (tree : SnapshotTree) : BaseIO Answer := do
  let snapshots := { tree with children := tree.children.pop }.getAll
  let messages := snapshots.flatMap (·.diagnostics.msgLog.toArray.filter (!·.isSilent))
  let found ← messages.mapM fun each => (·.toDiagnostic) <$> Widget.msgToInteractiveDiagnostic text each true
  let answer : Answer := {
    steps := answer.steps + 1, diagnostics := answer.diagnostics ++ found
    fatal := answer.fatal || snapshots.any (·.isFatal) }
  let some rest := tree.children.back? | return answer
  if let .some range := rest.reportingRange then
    if (← IO.monoMsNow) ≥ deadline then
      return { answer with line := (text.utf8PosToLspPos range.start).line }
  readOn text deadline answer rest.get

/-- Waits for one step after another, until the time is up. -/
def next (_ : Request) (params : Params) : RequestM Json := do
  let document := (← read).doc
  let deadline := (← IO.monoMsNow) + params.milliseconds
  let answer : Answer := { steps := params.steps }
  let some tree := after params.steps (toSnapshotTree document.initSnap) | return toJson answer
  toJson <$> readOn document.meta.text deadline answer tree

builtin_initialize serve `Report.next next

end Formalist.Report
