import shlex

import numpy as np
import pytest

CUES = "numerosity,numerosity_2,chose,area,area_2,hull,hull_2\n10,20,2,100,300,1000,4000\n20,5,1,200,50,3000,500\n"


def choices(first, second):
    return f"numerosity,numerosity_2,chose\n9,4,{first}\n4,9,{second}\n8,4,{first}\n"


def test_a_twin_is_the_second_displays_own(read):
    assert read(CUES, covariates=["hull"]).table["hull_2"].tolist() == [4000, 500]
    renamed = CUES.replace("hull,hull_2", "CH1,CH2")
    assert read(renamed, covariates=["hull"], column=["hull=CH1", "hull_2=CH2"]).table["hull_2"].tolist() == [4000, 500]
    assert read(CUES, covariates=["hull"], set="hull_2=7").table["hull_2"].tolist() == [7, 7]
    assert "age_2" not in read("numerosity,response,age,age_2\n4,4,30,\n", covariates=["age"]).table


def test_size_and_spacing_are_derived_unless_the_file_has_them(read):
    table = read(CUES, covariates=["size", "spacing"]).table
    np.testing.assert_allclose(np.exp(table[["size", "size_2"]]), [[1000, 4500], [2000, 500]])
    np.testing.assert_allclose(np.exp(table[["spacing", "spacing_2"]]), [[1e5, 8e5], [4.5e5, 5e4]])
    assert read(CUES.replace("hull", "size"), covariates=["size"]).table["size_2"].tolist() == [4000, 500]


def test_cues_are_offered(read):
    assert "--effect 'gain ~ size + spacing'" in " ".join(read(CUES).notes)
    assert "--effect" not in " ".join(read(choices(1, 2)).notes)


@pytest.mark.parametrize("keys", [("z", "m"), (0, 1), (1, 0), ("True", "False"), ("Left", "Right"), ("['f']", "['j']")])
def test_other_choices_are_refused_with_the_translation_that_reads_them(read, refusal, keys):
    suggested = shlex.split(refusal(choices(*keys)).split("--recode ")[1].split(", if")[0])[0]
    trials = read(choices(*keys), recode=suggested)
    assert trials.table["chose"].tolist() == [1, 2, 1]
    assert "recoded" in trials.preparation[0]


def test_a_translation_may_be_a_mapping_and_name_the_files_column(read):
    content = choices("z", "m").replace("chose", "key")
    assert read(content, column="chose=key", recode={"key": {"z": 1, "m": 2}}).table["chose"].tolist() == [1, 2, 1]


def test_a_translation_that_cannot_be_meant_is_refused(refusal):
    assert "List it" in refusal(choices(0, 1), recode="chose=0:1")
    assert "changes nothing" in refusal(choices(1, 2), recode="chose=z:1,m:2")
    assert "not a translation" in refusal(choices(1, 2), recode="chose=z")
    assert "Did you mean 'chose'" in refusal(choices(1, 2), recode="chosen=z:1")
