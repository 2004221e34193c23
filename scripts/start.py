"""Install Formalist into .venv, and Lean if there is none, then formalize an example."""

from environment import VENV, install_formalist, program, run

if __name__ == "__main__":
    install_formalist("setup")
    run(program(VENV, "python"), "scripts/tools.py", "lean")
    run(program(VENV, "formalist"), "formalize", "examples/lean/Numbers.lean")
    print(f"\nFormalist is installed as {program(VENV, 'formalist')}")
