{-# OPTIONS --safe #-}
module Sample (A : Set) where

open import Data.Nat as ℕ using (ℕ; _+_) renaming (suc to s)

-- | Every number
-- is small.

{- | A block {- nested -} comment. -}

private variable m n : ℕ
infixl 6 _⊕_
-- | A sum.
_⊕_ : ∀ {m} (n : ℕ) ⦃ _ : NonZero n ⦄ .{{p : P}} → ∃[ k ] (λ x → x + k) ≡ 'c' → ℕ
m ⊕ n with m
... | zero = {! "a\"" !}
... | s k = let open M in ? where
  f : ℕ
  f = 0

data T : Set where
  leaf : T
record R : Set where
  field x : ℕ
module M where
  -- | Inside.

  postulate p : m ≡ n
