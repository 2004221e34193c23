import Formalist.Base
/-! Which constants, tokens and theorem names exist at a place. -/
open Lean Elab Command
namespace Formalist.Names

structure Params where
  constants : Array String
  tokens : Array String
  theorems : Array String
  deriving FromJson

structure Answer where
  constants : Array String
  shadowed : Array String
  tokens : Array String
  taken : Array String
  deriving ToJson

/-- The constants that `name` may mean, written here. -/
def meanings (name : Name) : CoreM (List Name) :=
  return (← resolveGlobalName name).filterMap fun (constant, fields) =>
    if fields.isEmpty then some constant else none

/-- The shortest way to write `constant` here that can mean nothing else. -/
def written? (constant : Name) : CoreM (Option Name) := do
  let full := (privateToUserName? constant).getD constant
  let mut suffix := Name.anonymous
  for component in full.componentsRev do
    suffix := component ++ suffix
    if (← meanings suffix) == [constant] then return suffix
  return if (← meanings (rootNamespace ++ full)) == [constant] then rootNamespace ++ full else none

/-- A name that already means something is taken too: a new meaning could break later proofs. -/
def isTaken (name : Name) : CoreM Bool := do
  let env ← getEnv
  let full := (← getCurrNamespace) ++ name
  return env.contains full || env.contains (mkPrivateName env full) || isReservedName env full
    || !(← meanings name).isEmpty

def known (params : Params) : CommandElabM Answer := liftCoreM do
  let env ← getEnv
  let isToken (text : String) := ((Parser.getTokenTable env).find? text).isSome
  let constants := params.constants.filter (env.contains ·.toName)
  return {
    constants
    shadowed := ← constants.filterM fun name => return (← meanings name.toName) != [name.toName]
    tokens := params.tokens.filter isToken
    taken := ← params.theorems.filterM fun name => pure (isToken name) <||> isTaken name.toName
  }

builtin_initialize register `Names.known known

end Formalist.Names
