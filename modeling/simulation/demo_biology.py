"""The invented biology of the simulated demo. The names are real; every effect is made up."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Programme:
    """One module. Members are by layer, and a leading minus marks one that falls with it."""

    members: dict[str, str]
    in_sensitive: float = 0.0  # standard deviations above tolerant hosts
    in_resistant: float = 0.0
    with_load: float = 0.0
    in_second_pathogen: float = 0.0


@dataclass(frozen=True)
class Host:
    name: str
    species: str
    subjects: int
    times: tuple[int, ...]
    clock: str
    layers: tuple[str, ...]
    reversed: tuple[int, ...] = ()  # programmes that go the other way in its sensitive subjects


GENES, PROTEINS, METABOLITES = "transcriptome", "proteome", "metabolome"
MICROBES, VITALS = "microbiome", "vitals"

HOSTS = (
    Host(
        "human",
        "Homo sapiens",
        25,
        (0, 1, 2, 4, 7),
        "Day {}",
        (GENES, PROTEINS, METABOLITES, MICROBES, VITALS),
    ),
    Host(
        "mouse",
        "Mus musculus",
        30,
        (0, 12, 24, 48, 84),
        "{}h",
        (GENES, PROTEINS, METABOLITES, MICROBES),
    ),
    Host("fish", "Danio rerio", 15, (0, 6, 12, 24, 42), "{}h", (GENES, METABOLITES), reversed=(2,)),
)

PROGRAMMES = (
    Programme(
        {
            GENES: "NFKB1 RELA TNF IL1B IL6 NLRP3 PTGS2 CCL2 NFKBIA CXCL1",
            PROTEINS: "IL6 CRP SAA1",
            METABOLITES: "succinate lactate",
            VITALS: "temperature heart_rate",
        },
        in_sensitive=1.5,
        with_load=0.3,
    ),
    Programme(
        {
            GENES: "NFE2L2 HMOX1 FTH1 NQO1 GCLM GCLC SLC7A11 TXNRD1 -BACH1",
            PROTEINS: "HPX HP",
            METABOLITES: "glutathione bilirubin -free_heme",
        },
        in_sensitive=-1.4,
    ),
    Programme(
        {
            GENES: "PPARA CPT1A HMGCS2 ACOX1 FGF21 PDK4 ACADM",
            METABOLITES: "3-hydroxybutyrate acetylcarnitine -palmitate",
        },
        in_sensitive=-0.7,
    ),
    Programme(
        {
            MICROBES: "Faecalibacterium Roseburia Blautia Coprococcus -Escherichia -Enterococcus",
            METABOLITES: "butyrate propionate",
        },
        in_sensitive=-0.8,
    ),
    Programme(
        {
            GENES: "IRF7 STAT1 STAT2 IRF9 ISG15 RSAD2 MX1 IFIT1 IFIT2 IFIT3 OAS2 OAS3 USP18 IFI44",
            PROTEINS: "CXCL10 B2M",
        },
        with_load=1.8,
        in_second_pathogen=-1.0,
    ),
    Programme(
        {
            GENES: "CEBPE ELANE MPO LTF LCN2 MMP8 MMP9 CAMP S100A8 S100A9 CD177 OLFM4",
            PROTEINS: "MPO LBP",
        },
        in_second_pathogen=2.0,
    ),
    Programme({GENES: "E2F1 MKI67 TOP2A CDK1 CCNB1 CCNA2 PCNA MCM2 AURKB BUB1 PLK1 RRM2 TYMS"}),
    Programme({GENES: "MYC RPL3 RPL5 RPL7 RPL11 RPL13 RPS3 RPS6 RPS8 RPS14 RPS19 EEF2 EIF3E NPM1"}),
    Programme(
        {GENES: "PAX5 CD19 CD79A CD79B MS4A1 BLK BANK1 CD22 EBF1 FCRLA", PROTEINS: "IGHM"},
        in_resistant=1.2,
    ),
    Programme(
        {GENES: "TCF7 CD3D CD3E CD3G LCK ZAP70 IL7R CD2 CD28 LEF1 CCR7 ITK"}, in_resistant=1.8
    ),
    Programme({GENES: "GATA1 ALAS2 SLC4A1 EPB42 KLF1 FECH GYPA AHSP CA1 TFRC"}),
    Programme({GENES: "PF4 PPBP ITGA2B ITGB3 GP9 GP1BA TUBB1 SELP MPL", PROTEINS: "VWF THBS1"}),
)

# In no module. Those that the outcome acts on directly come with that effect.
MARKERS = {f"{PROTEINS}:ANGPT2": 1.0, f"{VITALS}:oxygen_saturation": -0.8}
BACKGROUND = {
    GENES: "KEAP1 IL10 SOCS3 STAT3 HIF1A ACOD1 ACTB GAPDH TBP HPRT1 PPIA YWHAZ SDHA UBC GUSB PGK1 "
    "TUBB VIM LMNA CANX CALR HSPA8 PSMB2 PSMB4 VCP RAB7A SNRPD3 CHMP2A EMC7 REEP5 GPI VPS29 "
    "COPA SEC61A1 ATP5F1B NDUFA9 COX4I1 UQCRC1 CS MDH2 IDH2 ALDOA ENO1 TPI1 RAN CDC42 RHOA ARF1",
    PROTEINS: "ANGPT2 ALB APOA1 APOB TTR TF A2M C3 FGA FGB SERPINA1 AHSG GC KNG1 PLG",
    METABOLITES: "itaconate glucose alanine glycine serine valine leucine proline citrate urea "
    "creatinine taurine choline cholesterol uridine",
    MICROBES: "Bacteroides Prevotella Akkermansia Bifidobacterium Alistipes Parabacteroides "
    "Ruminococcus Dorea Collinsella Veillonella",
    VITALS: "oxygen_saturation breathing_rate blood_pressure",
}

# Source -> targets. A bare name is a gene, where there is one of that name.
EDGES = {
    "RELA": "NFKB1 TNF IL1B IL6 NFKBIA CXCL1",
    "NFKB1": "NLRP3 PTGS2 CCL2 TNF",
    "NLRP3": "IL1B",
    "IL6": "proteome:IL6",
    "proteome:IL6": "CRP SAA1 STAT3 temperature",
    "STAT3": "SOCS3",
    "TNF": "ANGPT2 ACOD1 -PPARA",
    "ANGPT2": "-oxygen_saturation -blood_pressure",
    "oxygen_saturation": "-breathing_rate",
    "temperature": "heart_rate",
    "succinate": "HIF1A",
    "HIF1A": "IL1B lactate",
    "ACOD1": "itaconate",
    "itaconate": "NFE2L2",
    "KEAP1": "-NFE2L2",
    "NFE2L2": "HMOX1 FTH1 NQO1 GCLM GCLC SLC7A11 TXNRD1",
    "BACH1": "-HMOX1",
    "HMOX1": "bilirubin -free_heme",
    "HPX": "-free_heme",
    "free_heme": "ANGPT2",
    "GCLC": "glutathione",
    "SLC7A11": "glutathione",
    "PPARA": "CPT1A HMGCS2 ACOX1 FGF21 PDK4",
    "HMGCS2": "3-hydroxybutyrate",
    "CPT1A": "acetylcarnitine",
    "Faecalibacterium": "butyrate",
    "Roseburia": "butyrate",
    "butyrate": "IL10",
    "IL10": "-RELA",
    "IRF7": "STAT1 ISG15 RSAD2 IFIT1",
    "STAT1": "MX1 OAS2 IFIT3 CXCL10",
    "CEBPE": "LTF LCN2 CAMP",
    "transcriptome:MPO": "proteome:MPO",
    "E2F1": "PCNA MCM2 RRM2 TYMS",
    "MYC": "NPM1 RPL3",
    "PAX5": "CD19 CD79A BLK",
    "TCF7": "LEF1 IL7R",
    "GATA1": "ALAS2 KLF1 SLC4A1",
}

# Feedback, which acts at the next visit.
LAGGED = {"NFKBIA": "-RELA", "SOCS3": "-STAT3", "USP18": "-STAT1"}

# The usual value, and one standard deviation.
VITAL_UNITS = {
    "temperature": (37.6, 0.35),
    "heart_rate": (82, 5),
    "oxygen_saturation": (95.5, 0.7),
    "breathing_rate": (17, 1.8),
    "blood_pressure": (116, 7),
}
