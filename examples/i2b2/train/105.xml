<?xml version="1.0" encoding="UTF-8" ?>
<ClinicalNarrativeTemporalAnnotation>
<TEXT><![CDATA[
Admission Date :
02/11/2012
Discharge Date :
02/16/2012
HISTORY OF PRESENT ILLNESS :
A 59-year-old man was admitted with dyspnea and leg swelling .
An echocardiogram showed a low ejection fraction .
HOSPITAL COURSE :
He was started on furosemide on 02/11/2012 .
The dyspnea resolved after furosemide .
On 02/13/2012 he developed hypokalemia .
Therefore , potassium was given .
He was discharged on lisinopril .
]]></TEXT>
<TAGS>
<EVENT id="E0" start="108" end="116" text="admitted" modality="FACTUAL" polarity="POS" type="OCCURRENCE" />
<EVENT id="E1" start="122" end="129" text="dyspnea" modality="FACTUAL" polarity="POS" type="PROBLEM" />
<EVENT id="E2" start="134" end="146" text="leg swelling" modality="FACTUAL" polarity="POS" type="PROBLEM" />
<EVENT id="E3" start="149" end="166" text="An echocardiogram" modality="FACTUAL" polarity="POS" type="TEST" />
<EVENT id="E4" start="167" end="173" text="showed" modality="FACTUAL" polarity="POS" type="EVIDENTIAL" />
<EVENT id="E5" start="174" end="197" text="a low ejection fraction" modality="FACTUAL" polarity="POS" type="PROBLEM" />
<EVENT id="E6" start="236" end="246" text="furosemide" modality="FACTUAL" polarity="POS" type="TREATMENT" />
<EVENT id="E7" start="263" end="274" text="The dyspnea" modality="FACTUAL" polarity="POS" type="PROBLEM" />
<EVENT id="E8" start="290" end="300" text="furosemide" modality="FACTUAL" polarity="POS" type="TREATMENT" />
<EVENT id="E9" start="330" end="341" text="hypokalemia" modality="FACTUAL" polarity="POS" type="PROBLEM" />
<EVENT id="E10" start="356" end="365" text="potassium" modality="FACTUAL" polarity="POS" type="TREATMENT" />
<EVENT id="E11" start="385" end="395" text="discharged" modality="FACTUAL" polarity="POS" type="OCCURRENCE" />
<EVENT id="E12" start="399" end="409" text="lisinopril" modality="FACTUAL" polarity="POS" type="TREATMENT" />
<TIMEX3 id="T0" start="18" end="28" text="02/11/2012" type="DATE" val="2012-02-11" mod="NA" />
<TIMEX3 id="T1" start="46" end="56" text="02/16/2012" type="DATE" val="2012-02-16" mod="NA" />
<TIMEX3 id="T2" start="250" end="260" text="02/11/2012" type="DATE" val="2012-02-11" mod="NA" />
<TIMEX3 id="T3" start="306" end="316" text="02/13/2012" type="DATE" val="2012-02-13" mod="NA" />
<TLINK id="TL0" fromID="E0" fromText="admitted" toID="T0" toText="02/11/2012" type="OVERLAP" />
<TLINK id="TL1" fromID="E1" fromText="dyspnea" toID="T0" toText="02/11/2012" type="BEFORE" />
<TLINK id="TL2" fromID="E1" fromText="dyspnea" toID="E0" toText="admitted" type="OVERLAP" />
<TLINK id="TL3" fromID="E2" fromText="leg swelling" toID="T0" toText="02/11/2012" type="BEFORE" />
<TLINK id="TL4" fromID="E2" fromText="leg swelling" toID="E0" toText="admitted" type="OVERLAP" />
<TLINK id="TL5" fromID="E2" fromText="leg swelling" toID="E1" toText="dyspnea" type="OVERLAP" />
<TLINK id="TL6" fromID="E3" fromText="An echocardiogram" toID="T0" toText="02/11/2012" type="OVERLAP" />
<TLINK id="TL7" fromID="E4" fromText="showed" toID="T0" toText="02/11/2012" type="OVERLAP" />
<TLINK id="TL8" fromID="E4" fromText="showed" toID="E3" toText="An echocardiogram" type="OVERLAP" />
<TLINK id="TL9" fromID="E5" fromText="a low ejection fraction" toID="T0" toText="02/11/2012" type="BEFORE" />
<TLINK id="TL10" fromID="E5" fromText="a low ejection fraction" toID="E3" toText="An echocardiogram" type="OVERLAP" />
<TLINK id="TL11" fromID="E6" fromText="furosemide" toID="T1" toText="02/16/2012" type="BEFORE" />
<TLINK id="TL12" fromID="E6" fromText="furosemide" toID="T2" toText="02/11/2012" type="OVERLAP" />
<TLINK id="TL13" fromID="E7" fromText="The dyspnea" toID="T1" toText="02/16/2012" type="BEFORE" />
<TLINK id="TL14" fromID="E7" fromText="The dyspnea" toID="E1" toText="dyspnea" type="OVERLAP" />
<TLINK id="TL15" fromID="E8" fromText="furosemide" toID="T1" toText="02/16/2012" type="BEFORE" />
<TLINK id="TL16" fromID="E8" fromText="furosemide" toID="E7" toText="The dyspnea" type="OVERLAP" />
<TLINK id="TL17" fromID="E8" fromText="furosemide" toID="E6" toText="furosemide" type="OVERLAP" />
<TLINK id="TL18" fromID="E9" fromText="hypokalemia" toID="T1" toText="02/16/2012" type="BEFORE" />
<TLINK id="TL19" fromID="E9" fromText="hypokalemia" toID="T3" toText="02/13/2012" type="OVERLAP" />
<TLINK id="TL20" fromID="E10" fromText="potassium" toID="T1" toText="02/16/2012" type="BEFORE" />
<TLINK id="TL21" fromID="E10" fromText="potassium" toID="E9" toText="hypokalemia" type="AFTER" />
<TLINK id="TL22" fromID="E11" fromText="discharged" toID="T1" toText="02/16/2012" type="OVERLAP" />
<TLINK id="TL23" fromID="E12" fromText="lisinopril" toID="T1" toText="02/16/2012" type="OVERLAP" />
<TLINK id="TL24" fromID="E12" fromText="lisinopril" toID="E11" toText="discharged" type="OVERLAP" />
<SECTIME id="S0" start="18" end="28" text="02/11/2012" type="ADMISSION" dvalue="2012-02-11" />
<SECTIME id="S1" start="46" end="56" text="02/16/2012" type="DISCHARGE" dvalue="2012-02-16" />
</TAGS>
</ClinicalNarrativeTemporalAnnotation>
