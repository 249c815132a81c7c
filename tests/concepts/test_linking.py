import json
import pickle
import re
import shlex
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.concepts.wordings import read_pairs
from tdg_spark.concepts.lists import listed_synonyms, read_list


def name_of(concept):
    return concept and concept.concept_name


@pytest.mark.parametrize(
    ("phrase", "event_type", "name"),
    [
        ("DM2", None, "Diabetes Mellitus, Type 2"),
        ("poorly controlled type II diabetes", "problem", "Diabetes Mellitus, Type 2"),
        ("lap R hemicolectomy", "procedure", "Colectomy"),
        ("Xeloda 1,500 mg PO BID", "medication", "Capecitabine"),
        ("metoprolol succinate ER 50", None, "Metoprolol"),
        ("6 cycles of adjuvant FOLFOX", "procedure", "Folfox protocol"),
        ("stage IIIB adenocarcinoma of the colon", "problem", "Colonic Neoplasms"),
        ("severe chronic pancreatitis", "problem", "Pancreatitis, Chronic"),
        ("contrast-enhanced CT of the abdomen and pelvis", "test", "Tomography, X-Ray Computed"),
        ("ER+ pT2N0 breast carcinoma", "problem", "Breast Neoplasms"),
        ("colonoscopy", "procedure", "Colonoscopy"),
        ("serum vimentin", "test", "Vimentin"),
        ("mesenteric haematomas", "problem", "Hematoma"),
        ("myopic", "problem", "Myopia"),
        ("orthopnoea", "problem", "Orthopnea"),
        ("admitted", "encounter", "Patient Admission"),
        ("ALL", None, "Precursor Cell Lymphoblastic Leukemia-Lymphoma"),
        ("all", None, None),
        ("MS", "problem", None),
        ("no fever", "problem", None),
        ("non-invasive breast cancer of unknown kind", "problem", None),
        ("oral hypertension", "problem", None),
        ("R DHAP", "medication", None),
        ("anterior chest leads", "test", None),
        ("liver mets", "problem", "Neoplasm Metastasis"),
        ("hydralazin e", "medication", None),
        ("aspirin", "problem", None),
        ("pneumonia", "other", None),
        ("stable disease", "problem", None),
        ("segmental pulmonary embolism", "problem", "Pulmonary Embolism"),
        ("pericolic abscess", "problem", "Abscess"),
        ("neuropathy in both feet", "problem", "Peripheral Nervous System Diseases"),
        ("left popliteal deep vein thrombosis", "problem", "Venous Thrombosis"),
        ("erosive antral gastritis", "problem", "Gastritis"),
        ("pain on palpation", "problem", "Pain"),
        ("E. coli UTI", "problem", "Urinary Tract Infections"),
        ("stenosis of the LAD", "problem", "Coronary Stenosis"),
        ("tumour of the head of the pancreas", "problem", "Pancreatic Neoplasms"),
        ("laryngeal involvement", "problem", "Laryngeal Diseases"),
        ("stomal diarrhoea", "problem", "Diarrhea"),
        ("atrophic right kidney", "problem", "Renal atrophy"),
        ("testosterone elevation", "problem", "Increased serum testosterone level"),
        ("neck and shoulder pain", "problem", "Pain"),
        ("bladder neck pain", "problem", "Pain"),
        ("PCI to LAD", "procedure", "Percutaneous Coronary Intervention"),
        ("lap high anterior resection", None, "Proctectomy"),
        ("vertebral artery stenosis", "problem", "Arterial stenosis"),
        ("RUL cancer", "problem", "Lung Neoplasms"),
        ("back and joint pain", "problem", "Pain"),
        ("symptoms", "problem", None),
        ("node-positive carcinoma of the hepatic flexure", "problem", "Colonic Neoplasms"),
        ("colon mass", "problem", None),
        ("central depression", "problem", None),
        ("foreign body sensation", "problem", None),
        ("buttock tumour", "problem", None),
        ("splenic hypertension", "problem", None),
        ("negative pneumonia", "problem", None),
        ("maternal pneumonia", "problem", None),
        ("acute abnormalities", "problem", None),
        ("abnormal findings", "problem", None),
        ("reversal of Hartmann's", "procedure", None),
        ("ileostomy takedown", "procedure", None),
        ("R CEA", "procedure", "Endarterectomy, Carotid"),
        ("CEA", "procedure", None),
        ("CEA", "test", "Carcinoembryonic Antigen"),
        ("ANC", "procedure", None),
        ("EMB", "medication", None),
        ("his Hartmann's", "medication", None),
        ("Hartmann's solution", "medication", "Ringer's Lactate"),
        ("lobectomy", "procedure", None),
        ("R-ICE", "medication", None),
        ("rescue infliximab", "medication", "Infliximab"),
        ("carboplatin AUC 5", "medication", "Carboplatin"),
        ("Firmagon", "medication", "degarelix"),
        ("Pelvic RT", "procedure", "Radiotherapy"),
        ("XRT to femur 20 Gy", "procedure", "Radiotherapy"),
        ("awake tracheostomy", "procedure", "Tracheostomy"),
        ("DBD kidney transplant", "procedure", "Kidney Transplantation"),
        ("L4-5 laminectomy", "procedure", "Laminectomy"),
        ("L4-5 decompression", "procedure", None),
        ("Left axillary sentinel lymph node biopsy", "procedure", "Sentinel Lymph Node Biopsy"),
        ("stage III squamous NSCLC", "problem", "Carcinoma, Non-Small-Cell Lung"),
        ("IVA ALK-positive NSCLC", "problem", "Carcinoma, Non-Small-Cell Lung"),
        ("G3 diarrhea", "problem", "Diarrhea"),
        ("CKD stage", "problem", "Renal Insufficiency, Chronic"),
        ("portal vein clot", "problem", "Portal vein thrombosis"),
        ("perf appendicitis", "problem", "Appendicitis"),
        ("HIT", "problem", "Heparin-induced thrombocytopenia"),
        ("heparin-induced thrombocytopenia", "problem", "Heparin-induced thrombocytopenia"),
        ("hit", "problem", None),
        ("", None, None),
        ("severe " * 1000 + "pain", "problem", None),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_phrase(linker, phrase, event_type, name):
    assert name_of(linker.link(phrase, event_type)) == name


@pytest.mark.parametrize(
    ("marked", "names"),
    [
        ("She has type 2 [diabetes] now.", ["Diabetes Mellitus, Type 2"]),
        ("[Diabetes], type 1.", ["Diabetes Mellitus, Type 1"]),
        ("A non-[small cell lung cancer].", ["Carcinoma, Non-Small-Cell Lung"]),
        ("A pseudo-[pneumonia].", [None]),
        ("[Pain] in the chest. Her back, [pain] back again.", ["Chest Pain", "Pain"]),
        ("[Dengue] [fever]", ["Dengue", "Fever"]),
        ("With his [diabetes] I would wait.", ["Diabetes Mellitus"]),
        ("Found to have [diabetes] 2 years ago.", ["Diabetes Mellitus"]),
        ("[Diabetes] type I is known.", ["Diabetes Mellitus, Type 1"]),
        ("[PE] was seen.", ["Pulmonary Embolism"]),
        ("A pericardial effusion (PE). A [large PE].", ["Pericardial Effusion"]),
        ("A pulmonary eccentricity (PE). The [PE] grew.", [None]),
    ],
)
def test_the_note_around_a_phrase(linker, marked, names):
    found = enumerate(re.finditer(r"\[.*?\]", marked))
    phrases = [(it.start() - 2 * n, it.end() - 2 * n - 2, "problem") for n, it in found]
    assert list(map(name_of, linker.link_note(re.sub(r"[][]", "", marked), phrases))) == names


@pytest.mark.parametrize(
    ("marked", "name"),
    [
        ("After reversal of his [Hartmann's].", None),
        ("An [ileostomy] takedown.", None),
        ("A loop [ileostomy], for later reversal.", "Ileostomy"),
        ("External beam [treatment].", "Radiotherapy"),
        ("NSCLC, after a right [lobectomy].", "Pulmonary Surgical Procedures"),
        ("A thyroid nodule. She had a [lobectomy].", "Thyroidectomy"),
        ("NSCLC and a thyroid nodule. She had a [lobectomy].", None),
        ("Breast cancer. [Left wide local excision].", "Mastectomy, Segmental"),
        ("Melanoma. Her mother had breast cancer. [WLE].", None),
    ],
)
def test_the_note_around_an_operation(linker, marked, name):
    phrase = marked.index("["), marked.index("]") - 1, "procedure"
    (concept,) = linker.link_note(re.sub(r"[][]", "", marked), [phrase])
    assert name_of(concept) == name


def test_everyday_wordings_meet_and_confusable_ones_do_not(linker):
    same = [pair.is_merged(linker) for pair in read_pairs() if pair.is_same]
    merged = [pair for pair in read_pairs() if not pair.is_same and pair.is_merged(linker)]
    assert sum(same) / len(same) > 0.95
    assert len(merged) <= 1, merged


def test_confusable_things_differ_in_concept_side_or_site(linker):
    pairs = list(read_pairs("everyday"))
    same = [pair.is_merged(linker) for pair in pairs if pair.is_same]
    merged = [it for it in pairs if not it.is_same and it.is_merged(linker) and it.is_at_one_place]
    assert sum(same) / len(same) > 0.95
    assert [it.second for it in merged] == ["type 2 respiratory failure", "APER"]


def test_every_listed_id_is_real_and_every_listed_name_links_to_it(mesh, linker):
    rows = [row for row in listed_synonyms() if row.mesh_id]
    assert [row for row in rows if not mesh.concept(row.mesh_id)] == []
    links = ((name, row) for row in rows for name in row.names)
    assert [n for n, it in links if linker.link(n, it.event_type) != mesh.concept(it.mesh_id)] == []


def test_every_listed_drug_is_in_its_class(mesh, linker):
    for code, members in read_list("names/classes"):
        for member in members:
            above = mesh.ancestors(linker.link(member, "medication").concept_id)
            assert mesh.concept(f"MESH:{code}") in above, member


@pytest.mark.parametrize(
    ("phrase", "above", "not_above"),
    [
        ("T2DM", {"Diabetes Mellitus", "Endocrine System Diseases"}, "Diabetes Mellitus, Type 2"),
        ("restorative proctocolectomy", {"Colectomy"}, "Biopsy"),
        ("Xeloda", {"Antineoplastic Agents"}, "Anticoagulants"),
        ("Eliquis", {"Anticoagulants"}, "Antineoplastic Agents"),
        ("Rocephin", {"Anti-Bacterial Agents", "Anti-Infective Agents"}, "Antiviral Agents"),
        ("FOLFOX", {"Fluorouracil", "Oxaliplatin", "Antineoplastic Agents"}, "Irinotecan"),
        ("orthopnea", {"Dyspnea"}, "Cough"),
    ],
)
def test_ancestors(mesh, linker, phrase, above, not_above):
    names = set(map(name_of, mesh.ancestors(linker.link(phrase).concept_id)))
    assert above <= names
    assert not_above not in names


def test_a_vocabulary_is_a_small_pickle_that_threads_share(mesh):
    pickled = pickle.dumps(mesh)
    assert len(pickled) < 1000
    copy = pickle.loads(pickled)
    with ThreadPoolExecutor(4) as threads:
        found = set(threads.map(copy.concept, ["MESH:D003082"] * 200))
    assert found == {("MESH:D003082", "Colectomy", "procedure")}
    assert (copy.kind, copy.identity) == ("mesh", mesh.identity)


def test_the_command(mesh, tdg):
    assert json.loads(tdg("concepts", "Xeloda", "qwerty", "--json")) == [
        {"phrase": "Xeloda", "concept_id": "MESH:D000069287", "concept_name": "Capecitabine"},
        {"phrase": "qwerty", "concept_id": None, "concept_name": None},
    ]
    assert tdg("concepts", "PT", "as\x1bpirin", "--type", "Test").splitlines() == [
        "PT        MESH:D011517  Prothrombin Time",
        "as pirin  no concept",
    ]
    assert "no concept" in tdg("concepts", "fever", "--vocabulary", "none")
    assert "write one of problem" in tdg("concepts", "fever", "--type", "drug", fails=True)


def test_the_manuals_example(mesh, tdg, root):
    page = (root / "docs/vocabularies.md").read_text()
    line, printed = re.findall(r"```\w+\n(.*?)```", page, re.S)[:2]
    assert tdg(*shlex.split(line)[1:]) == printed
