import Lean
/-! What a proof rests on. -/
open Lean
namespace Formalist

structure Audit where
  /-- The constants that it names and that were there before it. -/
  uses : Array Name := #[]
  /-- Those of them that have a `sorry`, or lean on one. -/
  unproved : Array Name := #[]
  /-- The axioms that it adds, and those by which Lean trusts its compiler. -/
  forbidden : Array Name := #[]
  deriving ToJson

/-- `simp` uses a theorem `t` by way of `t._simp_1`. -/
def owner : Name → Name
  | name@(.str parent last) => if last.startsWith "_" then owner parent else name
  | name => name

/-- Looks through the constants that `before` lacks, which are the proof's own. -/
partial def audit (before : Environment) (names : Array Name) : CoreM Audit :=
  return (← ((names.forM visit).run' {}).run {}).2
where visit (name : Name) : StateT NameSet (StateT Audit CoreM) Unit := do
  if (← get).contains name then return
  modify (·.insert name)
  let some constant := ((← getEnv).setExporting false).find? name | return
  let note (change : Audit → Audit) := modifyThe Audit change
  if (before.setExporting false).contains name then
    let axioms ← collectAxioms name
    let shown := owner ((privateToUserName? name).getD name)
    note fun found => { found with
      uses := found.uses.push shown
      unproved := if axioms.contains ``sorryAx then found.unproved.push shown else found.unproved
      forbidden := found.forbidden ++ axioms.filter (·.getRoot == `Lean) }
  else if constant matches .axiomInfo _ then
    note fun found => { found with forbidden := found.forbidden.push name }
  else
    constant.type.getUsedConstants.forM visit
    if let some value := constant.value? (allowOpaque := true) then value.getUsedConstants.forM visit

end Formalist
