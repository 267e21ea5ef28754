"""What to use for the functions of PRTools, DisTools and dd_tools that prpy does not have."""

from __future__ import annotations

import sys
from typing import NoReturn

SUBSTITUTES = {
    # Datasets and files
    "prarff prdata file2dset primport": "`prload`",
    "savedatafile createdatafile": "`prsave`",
    "datasetconv cell2dset doublem im2feat feat2obj obj2feat": "`prdataset`, `im2obj` or `data2im`",
    "pr_download prdownload prdatafiles": "`prdatasets`",
    "get set": "attributes such as `A.featlab`, and `setfeatlab` and its kin",
    "setobjsize getobjsize spatm": "a NumPy reshape of the outputs, with a row of the dataset for each pixel",
    "getident setident": "`A.ids`, and `groups=` in `prdataset`",
    "getuser setuser getcost setcost": "a variable of your own, and `costm` for costs",
    "getlabtype setlabtype": "`gendatr` for targets; labels are always crisp",
    "getfeatdom setfeatdom cat2dset cat2feat feattypes": "`cat2real`",
    "classnames getclassi classuse findclasses": "`getlablist` or `seldat`",
    "renumlab": "`getnlab`",
    "getfeat feat2lab": "`getfeatlab` or `setlabels`",
    "cleandset remoutl": "`remclass`, or `gauss_dd` to find outliers",
    "gendatw gensubsets gendati genmdat": "`gendat`",
    "gendatmm gendatg gendatu gendatv gentrunk gencirc circle2d": "`gendatm`, `gendatgauss` or `gendatc`",
    "gendatlin gendatsin gendatsinc": "`gendatr`",
    # Mappings
    "prmapping define_mapping mapping_task setdefaults shiftargin trained_mapping trained_classifier": (
        "`trainable` or `fixed`"
    ),
    "prmap map sequential mapex": "the operator *",
    "procm affine cmapm dyadicm unitm histm": "`mapm` or `filtim`",
    "kernelm userkernel proxxm dd_proxm dd_kernel pe_kernelm distmaha mahaldist lpdist gower": "`proxm`",
    "bhatm chernoffm nlfisherm plsm": "`fisherm`",
    "pcaklm reducm": "`pcam` or `klm`",
    "sammonm tsnem gtm som mds_init mds_stress": "`mds`",
    "featselv featrank": "`featself`, `featseli` or their kin",
    "selproto selprotf edicon": "`selection`",
    "logdens cnormc dd_normc": "`classc`",
    # Classifiers
    "nusvc nulibsvc lssvc statssvc incsvc lkc pe_svc pe_libsvc": "`svc`, or `as_mapping` of a scikit-learn model",
    "rblibsvc rbstatssvc pklibsvc pkstatssvc": "`rbsvc` or `pksvc`",
    "rnnc ffnc drbmc": "`lmnc` or `bpxnc`",
    "logmlc polyc": "`loglc` or `quadrc`",
    "bayesc nbayesc statslinc subsc": "`ldc`, `qdc` or `pcldc`",
    "statsknnc fnnc indnn": "`knnc`",
    "statsdtc": "`dtc`",
    "statsnbc": "`naivebc`",
    "averagec perc fixedcc dcsc mlrc naivebcc": "`meanc`, `medianc` or a trained combiner",
    "rsscc rfishercc rankboostc": "`baggingc` or `adaboostc`",
    "modselc dd_gridsearch optim_auc knn_optk consistent_occ": "`regoptc` or `dd_crossval`",
    "getopt_pars": "the attributes of the trained mapping",
    "rejectm shiftop": "`rejectc` or `costm`",
    "gpr svmr nu_svr plsr pinvr ksmoothr": "`ridger`, `knnr`, or a regressor of scikit-learn",
    # Evaluation
    "matchlab": "`confmat`, and linear_sum_assignment of SciPy on its counts",
    "classd classim nlabeld": "`labeld`",
    "testp testn testcost labcmp nlabcmp disperror": "`testc` or `prcrossval`",
    "loso dps": "`prcrossval`, with `groups=` in `prdataset`",
    "clevalb clevals nnerror1 nnerror2": "`cleval`, `clevalf` or `clevald`",
    "rsquared": "`testr`",
    # Dissimilarities
    "psdistm dispn": "`pe_distm`",
    "signature seleigs ispe_dataset ispe_em": "`getsig`, or the spectrum of a trained `pe_em`",
    "dissim": "`dissimt` or `score2dis`",
    # One-class classifiers
    "mog_dd rob_gauss_dd mcd_gauss_dd pca_dd mpm_dd nparzen_dd": "`gauss_dd` or `parzen_dd`",
    "som_dd autoenc_dd dkcenter_dd": "`kmeans_dd` or `kcenter_dd`",
    "lofdd lofrangedd locidd abof_dd mst_dd dnndd": "`knndd`, `nndd` or `dknndd`",
    "incsvdd ksvdd svddpath ball_dd lpball_dd inc_add inc_remove inc_setup inc_store": "`svdd`",
    "multic ocmcc": "`rejectc` with the type 'outlier'",
    "auclpm": "`dlpc`",
    "scale_range": "a list of widths, and `dd_crossval`",
    "dlpdda dlpsdd": "`dlpdd`",
    "dd_threshold dd_setfn": "the first argument of a one-class classifier, such as `gauss_dd`",
    "dd_confmat dd_f1 dd_fp dd_label dd_kappa": "`dd_error`, `confmat` or `labeld`",
    "dd_eer dd_prc dd_auprc dd_avprec dd_costc simpleroc roc2hit getrocw": "`dd_roc` or `dd_auc`",
    "dd_looxval": "`dd_crossval`",
    "is_ocset isocc istarget getoclab": "`find_target`",
    "gendatoutg gendatouts gendatblockout": "`gendatout`",
    # Images and plots
    "im_skel im_skel_meas im_label im_select_blob im_bpropagation im_fft im_hist im_hist_equalize im_stretch "
    "im_maxf im_minf im_patch dipim dipbin": "`filtim` with a function of SciPy or scikit-image",
    "im_gaussf datgauss": "`im_gauss`",
    "im_measure immoments": "`im_features` or `im_moments`",
    "selectim": "`bandsel`",
    "col2gray": "`im_gray`",
    "im_scale resizem": "`im_resize`",
    "scatterdui scattern ploto prplotsom": "`scatterd`",
    "plotd plotw plotg gendatgrid": "`plotc`",
    "fontsize linewidth linecolor markersize marksize newfig": "matplotlib",
    # Settings
    "prprogress prwaitbarinit prwaitbarnext": "`prwaitbar`",
    "prtime prmemory prglobal setbatch": "nothing: no optimiser stops on a clock, and large inputs go in blocks",
}


def explain_missing(name: str) -> NoReturn:
    """The package's `__getattr__`."""
    for names, substitute in SUBSTITUTES.items():
        if name in names.split():
            raise AttributeError(f"prpy does not provide PRTools' {name}; use {substitute.replace('`', '')}.")
    message = f"prpy has no {name!r}"
    if not name.startswith("_"):
        import difflib

        public = vars(sys.modules["prpy"]).get("__all__", ())
        message += "".join(f"; the nearest name is {near}" for near in difflib.get_close_matches(name, public, 1, 0.4))
    raise AttributeError(f"{message}.")
