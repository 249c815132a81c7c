<?xml version="1.0" encoding="UTF-8" ?>
<ClinicalNarrativeTemporalAnnotation>
<TEXT><![CDATA[
Admission Date :
07/14/2012
Discharge Date :
07/19/2012
HISTORY OF PRESENT ILLNESS :
A 74-year-old woman was admitted with fever and cough .
A chest x-ray showed pneumonia .
HOSPITAL COURSE :
She was started on ceftriaxone on 07/14/2012 .
The fever resolved after ceftriaxone .
On 07/16/2012 she developed a rash .
Therefore , azithromycin was given .
She was discharged with a mild cough .
]]></TEXT>
<TAGS>
<EVENT id="E0" start="110" end="118" text="admitted" modality="FACTUAL" polarity="POS" type="OCCURRENCE" />
<EVENT id="E1" start="124" end="129" text="fever" modality="FACTUAL" polarity="POS" type="PROBLEM" />
<EVENT id="E2" start="134" end="139" text="cough" modality="FACTUAL" polarity="POS" type="PROBLEM" />
<EVENT id="E3" start="142" end="155" text="A chest x-ray" modality="FACTUAL" polarity="POS" type="TEST" />
<EVENT id="E4" start="156" end="162" text="showed" modality="FACTUAL" polarity="POS" type="EVIDENTIAL" />
<EVENT id="E5" start="163" end="172" text="pneumonia" modality="FACTUAL" polarity="POS" type="PROBLEM" />
<EVENT id="E6" start="212" end="223" text="ceftriaxone" modality="FACTUAL" polarity="POS" type="TREATMENT" />
<EVENT id="E7" start="240" end="249" text="The fever" modality="FACTUAL" polarity="POS" type="PROBLEM" />
<EVENT id="E8" start="265" end="276" text="ceftriaxone" modality="FACTUAL" polarity="POS" type="TREATMENT" />
<EVENT id="E9" start="307" end="313" text="a rash" modality="FACTUAL" polarity="POS" type="PROBLEM" />
<EVENT id="E10" start="328" end="340" text="azithromycin" modality="FACTUAL" polarity="POS" type="TREATMENT" />
<EVENT id="E11" start="361" end="371" text="discharged" modality="FACTUAL" polarity="POS" type="OCCURRENCE" />
<EVENT id="E12" start="377" end="389" text="a mild cough" modality="FACTUAL" polarity="POS" type="PROBLEM" />
<TIMEX3 id="T0" start="18" end="28" text="07/14/2012" type="DATE" val="2012-07-14" mod="NA" />
<TIMEX3 id="T1" start="46" end="56" text="07/19/2012" type="DATE" val="2012-07-19" mod="NA" />
<TIMEX3 id="T2" start="227" end="237" text="07/14/2012" type="DATE" val="2012-07-14" mod="NA" />
<TIMEX3 id="T3" start="282" end="292" text="07/16/2012" type="DATE" val="2012-07-16" mod="NA" />
<TLINK id="TL0" fromID="E0" fromText="admitted" toID="T0" toText="07/14/2012" type="OVERLAP" />
<TLINK id="TL1" fromID="E1" fromText="fever" toID="T0" toText="07/14/2012" type="BEFORE" />
<TLINK id="TL2" fromID="E1" fromText="fever" toID="E0" toText="admitted" type="OVERLAP" />
<TLINK id="TL3" fromID="E2" fromText="cough" toID="T0" toText="07/14/2012" type="BEFORE" />
<TLINK id="TL4" fromID="E2" fromText="cough" toID="E0" toText="admitted" type="OVERLAP" />
<TLINK id="TL5" fromID="E2" fromText="cough" toID="E1" toText="fever" type="OVERLAP" />
<TLINK id="TL6" fromID="E3" fromText="A chest x-ray" toID="T0" toText="07/14/2012" type="OVERLAP" />
<TLINK id="TL7" fromID="E4" fromText="showed" toID="T0" toText="07/14/2012" type="OVERLAP" />
<TLINK id="TL8" fromID="E4" fromText="showed" toID="E3" toText="A chest x-ray" type="OVERLAP" />
<TLINK id="TL9" fromID="E5" fromText="pneumonia" toID="T0" toText="07/14/2012" type="BEFORE" />
<TLINK id="TL10" fromID="E5" fromText="pneumonia" toID="E3" toText="A chest x-ray" type="OVERLAP" />
<TLINK id="TL11" fromID="E6" fromText="ceftriaxone" toID="T1" toText="07/19/2012" type="BEFORE" />
<TLINK id="TL12" fromID="E6" fromText="ceftriaxone" toID="T2" toText="07/14/2012" type="OVERLAP" />
<TLINK id="TL13" fromID="E7" fromText="The fever" toID="T1" toText="07/19/2012" type="BEFORE" />
<TLINK id="TL14" fromID="E7" fromText="The fever" toID="E1" toText="fever" type="OVERLAP" />
<TLINK id="TL15" fromID="E8" fromText="ceftriaxone" toID="T1" toText="07/19/2012" type="BEFORE" />
<TLINK id="TL16" fromID="E8" fromText="ceftriaxone" toID="E7" toText="The fever" type="OVERLAP" />
<TLINK id="TL17" fromID="E8" fromText="ceftriaxone" toID="E6" toText="ceftriaxone" type="OVERLAP" />
<TLINK id="TL18" fromID="E9" fromText="a rash" toID="T1" toText="07/19/2012" type="BEFORE" />
<TLINK id="TL19" fromID="E9" fromText="a rash" toID="T3" toText="07/16/2012" type="OVERLAP" />
<TLINK id="TL20" fromID="E10" fromText="azithromycin" toID="T1" toText="07/19/2012" type="BEFORE" />
<TLINK id="TL21" fromID="E10" fromText="azithromycin" toID="E9" toText="a rash" type="AFTER" />
<TLINK id="TL22" fromID="E11" fromText="discharged" toID="T1" toText="07/19/2012" type="OVERLAP" />
<TLINK id="TL23" fromID="E12" fromText="a mild cough" toID="T1" toText="07/19/2012" type="OVERLAP" />
<TLINK id="TL24" fromID="E12" fromText="a mild cough" toID="E11" toText="discharged" type="OVERLAP" />
<SECTIME id="S0" start="18" end="28" text="07/14/2012" type="ADMISSION" dvalue="2012-07-14" />
<SECTIME id="S1" start="46" end="56" text="07/19/2012" type="DISCHARGE" dvalue="2012-07-19" />
</TAGS>
</ClinicalNarrativeTemporalAnnotation>
