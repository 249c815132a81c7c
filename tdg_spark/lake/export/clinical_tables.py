"""The columns of CDM 5.4's CONDITION_OCCURRENCE, PROCEDURE_OCCURRENCE and DRUG_EXPOSURE."""

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from tdg_spark.lake.export.cells import cut

DOMAINS = {
    "condition_occurrence": "Condition",
    "procedure_occurrence": "Procedure",
    "drug_exposure": "Drug",
}
_NLP = 32858
"""The standard concept "NLP", of the Type Concept vocabulary."""
_SOURCE_BYTES = 49


def clinical_table(name: str, records: DataFrame) -> DataFrame:
    """From numbered records of the table's domain, with the CDM's columns in its order."""
    own = {"Condition": _condition, "Procedure": _procedure, "Drug": _drug}[DOMAINS[name]]()
    columns = (value.alias(column) for column, value in own.items())
    return records.select(f"{name}_id", "person_id", *columns)


def _condition() -> dict[str, Column]:
    return {
        "condition_concept_id": F.col("concept"),
        "condition_start_date": F.col("start"),
        "condition_start_datetime": _null("timestamp_ntz"),
        "condition_end_date": F.col("end"),
        "condition_end_datetime": _null("timestamp_ntz"),
        "condition_type_concept_id": F.lit(_NLP),
        "condition_status_concept_id": _null("int"),
        "stop_reason": _null("string"),
        **_provenance("condition"),
        "condition_status_source_value": _null("string"),
    }


def _procedure() -> dict[str, Column]:
    return {
        "procedure_concept_id": F.col("concept"),
        "procedure_date": F.col("start"),
        "procedure_datetime": _null("timestamp_ntz"),
        "procedure_end_date": F.col("end"),
        "procedure_end_datetime": _null("timestamp_ntz"),
        "procedure_type_concept_id": F.lit(_NLP),
        "modifier_concept_id": F.when(F.col("side").isNotNull(), 0),
        "quantity": _null("int"),
        **_provenance("procedure"),
        "modifier_source_value": F.col("side"),
    }


def _drug() -> dict[str, Column]:
    return {
        "drug_concept_id": F.col("concept"),
        "drug_exposure_start_date": F.col("start"),
        "drug_exposure_start_datetime": _null("timestamp_ntz"),
        "drug_exposure_end_date": F.coalesce("end", "held_until"),
        "drug_exposure_end_datetime": _null("timestamp_ntz"),
        "verbatim_end_date": F.col("stated_end"),
        "drug_type_concept_id": F.lit(_NLP),
        "stop_reason": _null("string"),
        "refills": _null("int"),
        "quantity": _null("double"),
        "days_supply": _null("int"),
        "sig": _null("string"),
        "route_concept_id": _null("int"),
        "lot_number": _null("string"),
        **_provenance("drug"),
        "route_source_value": _null("string"),
        "dose_unit_source_value": _null("string"),
    }


def _provenance(prefix: str) -> dict[str, Column]:
    return {
        "provider_id": _null("int"),
        "visit_occurrence_id": F.col("visit"),
        "visit_detail_id": _null("int"),
        f"{prefix}_source_value": cut(F.col("event"), _SOURCE_BYTES),
        f"{prefix}_source_concept_id": F.lit(0),
    }


def _null(kind: str) -> Column:
    return F.lit(None).cast(kind)
