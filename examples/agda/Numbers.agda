-- Each comment below becomes a signature with a hole. This file needs the standard library.
module Numbers where

-- | For all natural numbers m and n, m ≤ m + n.

-- | For all natural numbers a, b and c, if a divides b and b divides c, then a divides c.
