/- Copyright /- nested -/ -/
module
public import Mathlib.Tactic
/-! # Numbers -/
namespace A.«b c»
variable {α : Type*} [Inhabited α] (n : ℕ)

/-- Every prime is positive. -/

-- The sum of two
-- odd numbers is even.
open Nat in
/-- Twice a number. -/
@[simp, inline] private def twice (n : ℕ) : ℕ := s!"a{n}" ++ r#"b"# ++ 'c' ++ "\"" |>.length

/-- It is even. -/
theorem twice_even (n : ℕ) :

mutual
inductive Tree | leaf | node : ⟨Tree⟩ → Tree deriving Repr
end
instance (priority := low) named : Inhabited Tree := { default := .leaf }
class inductive C : Prop
structure S where
  /-- A field. -/
  x : ℕ
@[blueprint "sq" (statement := /-- $n^2 \ge 0$. -/) (uses := [twice])]
theorem sq (n : ℤ) : (sorry : Prop) := by
  set_option maxRecDepth 9 in sorry
scoped[Nat] notation "⊤" => 0
#eval 1
end A.«b c»
