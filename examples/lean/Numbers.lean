/-! Each docstring below becomes a theorem. This file needs only Lean itself. -/

/-- The sum of two odd integers is even. -/

/-- For all natural numbers $a$, $b$ and $c$, if $a$ divides $b$ and $b$ divides $c$, then $a$ divides $c$. -/

/-- Let $n$ be a natural number with $n \ge 4$. Then $n^2 \le 2^n$. -/
