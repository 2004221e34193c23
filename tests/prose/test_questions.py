import pytest

from formalist.prose.readings import Unreadable
from tests.prose.lean_text import readings


@pytest.mark.parametrize(
    "prose",
    [
        "What is $2 + 2$?",
        "What is $2 + 2$? (A) 3 (B) 4 (C) 5 Show that it is (E).",
        "Find $x + y$. Show that it is $x > 1$.",
        "The product of two primes is 15. What is the nicer one? Show that it is 5.",
        "Suppose that $x + y = a$. What is the greatest value of $xy$? Show that it is $a^2/4$.",
    ],
)
def test_a_question_that_is_not_read_whole_is_declined(prose):
    with pytest.raises(Unreadable):
        readings(prose)
