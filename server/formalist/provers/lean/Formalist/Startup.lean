import Lean.Util.Path
import Std.Internal.UV.System
/-!
As it starts, Lean's server reads the references of every module on its search path. That takes ten seconds
of a core for Lean's own library alone, and serves only requests that Formalist never makes.
-/
namespace Formalist.Startup

/-- The server loads the plugin first, and sets this for its workers, which need their search path. -/
def marker := "FORMALIST_LEAN_WORKER"

builtin_initialize
  if (← IO.getEnv marker).isNone then
    Std.Internal.UV.System.osSetenv marker "1"
    Lean.searchPathRef.set []

end Formalist.Startup
