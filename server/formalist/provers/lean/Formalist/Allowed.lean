import Lean
/-!
The toolchain's syntax that untrusted text may use. What is not listed is refused, so a new Lean adds
nothing by itself. Kinds are plain strings: one that a Lean lacks costs nothing.
-/
open Lean
namespace Formalist.Allowed

def listed : List (String × String) := [
  ("", "null group choice patternIgnore hygieneInfo num scientific str char name fieldIdx hexnum rawNatLit
    interpolatedStrKind interpolatedStrLitKind boolIfThenElse coeNotation coeFunNotation coeSortNotation
    tacticBy_cases_:_ tacticFunext___ tacticClean_wf tacticSimp_wf tacticDecreasing_tactic
    tacticDecreasing_trivial tacticDecreasing_with_ tacticGet_elem_tactic"),
  ("Lean", "binderIdent explicitBinders bracketedExplicitBinders unbracketedExplicitBinders calc calcSteps
    calcFirstStep calcStep calcTactic convCalc_ cdot cdotTk modCast solveTactic"),
  ("Lean.Parser.Level", "addLit hole imax max paren"),
  ("Lean.Parser.Termination", "suffix terminationBy decreasingBy"),
  ("Lean.Parser.Command", "declSig optDeclSig declId openSimple openScoped openOnly openHiding"),
  ("Lean.Parser.Term", "anonymousCtor app arrow basicFun binderDefault binderTactic byTactic byTactic' cdot
    depArrow dotIdent ellipsis explicit explicitBinder explicitUniv falseVal forall fromTerm fun
    generalizingParam have haveI haveDecl haveId haveIdDecl haveEqnsDecl hole hygienicLParen implicitBinder
    inaccessible inferInstanceAs instBinder let letI letConfig letDecl letEqnsDecl letId letIdDecl letPatDecl
    letPosOpt letNegOpt letOptEq letOptGeneralize letOptNondep letOptUsedOnly letOptZeta letOpts let_fun
    letrec letRecDecl letRecDecls match matchAlt matchAlts matchAltsWhereDecls matchDiscr motive
    namedArgument namedPattern nofun nomatch noImplicitLambda noindex open optEllipsis paren pipeProj proj
    prop quotedName doubleQuotedName show sort strictImplicitBinder structInst structInstArrayRef
    structInstField structInstFieldDef structInstFieldEqns structInstFields structInstLVal subst suffices
    sufficesDecl syntheticHole trueVal tuple type typeAscription typeOf typeSpec whereDecls stateRefT
    do doSeqIndent doSeqBracketed doSeqItem doExpr doLet doLetArrow doLetElse doHave doIdDecl doPatDecl
    doReassign doReassignArrow doIf doIfProp doIfLet doIfLetPure doIfLetBind doUnless doFor doForDecl doMatch
    doReturn doBreak doContinue doNested liftMethod nestedAction termReturn termFor"),
  ("Lean.Parser.Tactic", "tacticSeq tacticSeq1Indented tacticSeqBracketed seq1 paren optConfig configItem
    posConfigItem negConfigItem valConfigItem config location locationHyp locationType locationWildcard
    acRfl acNf0 tacticAc_nf_ allGoals anyGoals apply apply? applyAssumption applyRfl applyRules assumption
    case case' caseArg cases casesTarget elimTarget change classical clear clearValue clearValueArg
    clearValueHyp clearValueStar congr constructor contradiction cutsat lia grobner decide delta discharger
    done dsimp dsimpArgs dsimpAutoUnfold dsimpTrace dsimpTraceArgsRest eqRefl exact exact? exposeNames
    extractLets liftLets letToHave fail failIfSuccess falseOrByContra first focus funCases funInduction
    generalize generalizeArg grind grindErase grindLemma grindLemmaMin grindParam grindTrace grind_linarith
    grind_order guardExpr guardHyp guardTarget induction inductionAlt inductionAltLHS inductionAlts injection
    injections intro introMatch intros left right letrec match normCast0 pushCast obtain omega open rcases
    rcasesPatLo rcasesPatMed refine refine' rename renameI repeat' repeat1' replace revert rewriteSeq
    rewrites? rintro rotateLeft rotateRight rwRule rwRuleSeq rwSeq show showTerm simp simpArgs simpErase
    simpLemma simpPost simpPre simpStar simpArith simpAutoUnfold simpTrace simpTraceArgsRest simpAll
    simpAllArith simpAllAutoUnfold simpAllTrace simpAllTraceArgsRest simpa simpaArgsRest simpaUsingBang
    simpaUsingBangArgsRest tacticSimpa!_ tacticSimpa?_ skip solveByElim specialize split subst substEqs
    substVars symm symmSaturate tacDepIfThenElse tacIfThenElse traceState withReducible
    withReducibleAndInstances withUnfoldingAll tactic_<;>_ tacticAnd_intros tacticApply_mod_cast_
    tacticAssumption_mod_cast_ tacticExact_mod_cast_ tacticRw_mod_cast___ tacticNorm_cast__ tacticBv_omega
    tacticErw___ tacticExfalso tacticExists_,, tacticHave' tacticHave_ tacticHave__ tacticHaveI_
    tacticHaveI__ tacticLet_ tacticLet__ tacticLet'__ tacticLetI_ tacticLetI__ tacticInfer_instance
    tacticIterate____ tacticNext_=>_ tacticNofun tacticNomatch_,, tacticRepeat_ tacticRfl tacticRfl'
    tacticRwa__ tacticShow_ tacticSuffices_ tacticTrivial tacticTry_ tacticUnhygienic_ grindMod grindEq
    grindEqBoth grindEqRhs grindEqBwd grindBwd grindFwd grindRL grindLR grindCases grindIntro"),
  ("Lean.Parser.Attr", "grindMod grindEq grindEqBoth grindEqRhs grindEqBwd grindBwd grindFwd grindRL grindLR
    grindUsr grindCases grindCasesEager grindIntro grindExt grindGen grindDef grindInj grindSym"),
  ("Lean.Parser", "colon colonA colonD colonR colonS colonEq colonEqA colonEqD colonEqR colonEqS equal equalA
    equalD equalR equalS"),
  ("Lean.Parser.Tactic.rcasesPat", "clear explicit ignore one paren tuple"),
  ("Lean.Parser.Tactic.rintroPat", "binder one"),
  ("Lean.Parser.Tactic.SolveByElim", "arg args erase star using_"),
  ("Lean.Elab.Tactic.Ext", "applyExtTheorem ext tacticExt1___"),
  ("Lean.Parser.Tactic.Conv", "conv convSeq convSeq1Indented convSeqBracketed allGoals anyGoals arg argArg
    case change congr convApply_ convArgs convConvSeq convDone convErw__ convIntro___ convLeft convRight
    convNext__=>_ convRepeat_ convRfl convRw__ convTactic convTry_ conv_<;>_ conv·_ delta dsimp enter enterArg
    enterPattern ext first focus fun lhs rhs nestedConv nestedTactic normCast occs occsIndexed occsWildcard
    paren pattern reduce rewrite simp simpMatch skip unfold whnf zeta"),
  ("Lean.Parser.Tactic", "unfold")]

/-- Declarations, which only a definition may contain. There are no attributes and no `deriving`. -/
def listedForDefinitions : String :=
  "declaration declModifiers docComment private protected noncomputable definition abbrev structure
  structureTk classTk structFields structSimpleBinder structExplicitBinder structImplicitBinder
  structInstBinder structCtor structParent extends inductive ctor optDeriving declValSimple declValEqns
  whereStructInst"

def kindsOf (scope words : String) : List Name :=
  let base := if scope.isEmpty then .anonymous else scope.toName
  ((words.replace "\n" " ").splitOn " ").filter (!·.isEmpty) |>.map base.str

def kinds : NameSet :=
  listed.foldl (init := {}) fun set (scope, words) => (kindsOf scope words).foldl (·.insert ·) set

def definitionKinds : List Name := kindsOf "Lean.Parser.Command" listedForDefinitions

end Formalist.Allowed
