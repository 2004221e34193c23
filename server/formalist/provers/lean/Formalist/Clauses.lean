import Formalist.Guard
/-! Vets and elaborates the clauses of a statement, each under those before it that were accepted. -/
open Lean Meta Elab Command Formalist.Guard Formalist.Evaluators
namespace Formalist.Clauses

structure Clause where
  /-- `variable`, `instance`, `premise`, `definition` or `conclusion`. -/
  kind : String
  name : String
  text : String
  /-- The untrusted pieces of the text. Each must be a term by itself, or it could close a bracket. -/
  pieces : Array String
  deriving FromJson

def elaborate (kind : String) (stx : Syntax) : TermElabM Expr := Term.withoutErrToSorry do
  let term ← if kind == "definition" then Term.elabTerm stx none else Term.elabType stx
  Term.synthesizeSyntheticMVarsNoPostponing
  let term ← instantiateMVars (← Term.levelMVarToParam (← instantiateMVars term))
  if let some logged := (← Core.getMessageLog).toList.find? (·.severity matches .error) then
    throwError logged.data
  if term.hasSorry then throwError "it contains `sorry`"
  if term.hasExprMVar then throwError "Lean cannot infer a type or an argument in{indentExpr term}"
  if kind == "instance" && (← isClass? term).isNone then throwError "this is no class:{indentExpr term}"
  if (kind == "premise" || kind == "conclusion") && !(← isProp term) then
    throwError "this is no proposition:{indentExpr term}"
  return term

def attempt (clause : Clause) : TermElabM (Except Objection Expr) := withCurrHeartbeats do
  for piece in clause.pieces do
    if let .error objection ← vetted "term" piece then return .error objection
  match ← vetted "term" clause.text with
  | .error objection => return .error objection
  | .ok stx =>
    let saved ← Term.saveState
    tryCatchRuntimeEx (.ok <$> elaborate clause.kind stx) fun error => do
      let message ← error.toMessageData.toString
      saved.restore
      if (message.splitOn compilerIsOff).length > 1 then return .error ⟨"refused", compilerIsOff⟩
      return .error ⟨if error.isRuntime then "not checked" else "failed", message⟩

def telescope : List Clause → TermElabM (List (Option Objection))
  | [] => return []
  | clause :: later => do
    let rest := telescope later
    match ← attempt clause with
    | .error objection => return some objection :: (← rest)
    | .ok term =>
      let name ← if clause.name.isEmpty then mkFreshUserName `h else pure clause.name.toName
      List.cons none <$> match clause.kind with
      | "conclusion" => rest
      | "definition" => do withLetDecl name (← inferType term) term fun _ => rest
      | _ => withLocalDeclD name term fun _ => rest

structure Params where
  clauses : List Clause
  milliseconds : Nat
  deriving FromJson

/-- What is wrong with each clause, if anything. The answer is `null` when time ran out. -/
def check (params : Params) : CommandElabM (Option (List (Option Objection))) := do
  setOption `warningAsError false
  setOption `bootstrap.genMatcherCode false
  within params.milliseconds <| runTermElabM fun _ => do
    disableCompiler
    Term.withDeclName ((← getCurrNamespace) ++ `_candidate) (telescope params.clauses)

builtin_initialize register `Clauses.check check

end Formalist.Clauses
