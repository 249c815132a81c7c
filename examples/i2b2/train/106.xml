<?xml version="1.0" encoding="UTF-8" ?>
<ClinicalNarrativeTemporalAnnotation>
<TEXT><![CDATA[
Admission Date :
09/25/2011
Discharge Date :
09/28/2011
HISTORY OF PRESENT ILLNESS :
A 45-year-old woman was admitted with melena that began after ibuprofen .
A blood count showed anemia .
HOSPITAL COURSE :
She underwent endoscopy on 09/26/2011 .
The endoscopy revealed a gastric ulcer .
Subsequently , pantoprazole was given .
The melena resolved after pantoprazole .
She was discharged on iron .
]]></TEXT>
<TAGS>
<EVENT id="E0" start="110" end="118" text="admitted" modality="FACTUAL" polarity="POS" type="OCCURRENCE" />
<EVENT id="E1" start="124" end="130" text="melena" modality="FACTUAL" polarity="POS" type="PROBLEM" />
<EVENT id="E2" start="148" end="157" text="ibuprofen" modality="FACTUAL" polarity="POS" type="TREATMENT" />
<EVENT id="E3" start="160" end="173" text="A blood count" modality="FACTUAL" polarity="POS" type="TEST" />
<EVENT id="E4" start="174" end="180" text="showed" modality="FACTUAL" polarity="POS" type="EVIDENTIAL" />
<EVENT id="E5" start="181" end="187" text="anemia" modality="FACTUAL" polarity="POS" type="PROBLEM" />
<EVENT id="E6" start="222" end="231" text="endoscopy" modality="FACTUAL" polarity="POS" type="TEST" />
<EVENT id="E7" start="248" end="261" text="The endoscopy" modality="FACTUAL" polarity="POS" type="TEST" />
<EVENT id="E8" start="262" end="270" text="revealed" modality="FACTUAL" polarity="POS" type="EVIDENTIAL" />
<EVENT id="E9" start="271" end="286" text="a gastric ulcer" modality="FACTUAL" polarity="POS" type="PROBLEM" />
<EVENT id="E10" start="304" end="316" text="pantoprazole" modality="FACTUAL" polarity="POS" type="TREATMENT" />
<EVENT id="E11" start="329" end="339" text="The melena" modality="FACTUAL" polarity="POS" type="PROBLEM" />
<EVENT id="E12" start="355" end="367" text="pantoprazole" modality="FACTUAL" polarity="POS" type="TREATMENT" />
<EVENT id="E13" start="378" end="388" text="discharged" modality="FACTUAL" polarity="POS" type="OCCURRENCE" />
<EVENT id="E14" start="392" end="396" text="iron" modality="FACTUAL" polarity="POS" type="TREATMENT" />
<TIMEX3 id="T0" start="18" end="28" text="09/25/2011" type="DATE" val="2011-09-25" mod="NA" />
<TIMEX3 id="T1" start="46" end="56" text="09/28/2011" type="DATE" val="2011-09-28" mod="NA" />
<TIMEX3 id="T2" start="235" end="245" text="09/26/2011" type="DATE" val="2011-09-26" mod="NA" />
<TLINK id="TL0" fromID="E0" fromText="admitted" toID="T0" toText="09/25/2011" type="OVERLAP" />
<TLINK id="TL1" fromID="E1" fromText="melena" toID="T0" toText="09/25/2011" type="BEFORE" />
<TLINK id="TL2" fromID="E1" fromText="melena" toID="E0" toText="admitted" type="OVERLAP" />
<TLINK id="TL3" fromID="E2" fromText="ibuprofen" toID="T0" toText="09/25/2011" type="BEFORE" />
<TLINK id="TL4" fromID="E2" fromText="ibuprofen" toID="E1" toText="melena" type="BEFORE" />
<TLINK id="TL5" fromID="E3" fromText="A blood count" toID="T0" toText="09/25/2011" type="OVERLAP" />
<TLINK id="TL6" fromID="E4" fromText="showed" toID="T0" toText="09/25/2011" type="OVERLAP" />
<TLINK id="TL7" fromID="E4" fromText="showed" toID="E3" toText="A blood count" type="OVERLAP" />
<TLINK id="TL8" fromID="E5" fromText="anemia" toID="T0" toText="09/25/2011" type="BEFORE" />
<TLINK id="TL9" fromID="E5" fromText="anemia" toID="E3" toText="A blood count" type="OVERLAP" />
<TLINK id="TL10" fromID="E6" fromText="endoscopy" toID="T1" toText="09/28/2011" type="BEFORE" />
<TLINK id="TL11" fromID="E6" fromText="endoscopy" toID="T2" toText="09/26/2011" type="OVERLAP" />
<TLINK id="TL12" fromID="E7" fromText="The endoscopy" toID="T1" toText="09/28/2011" type="BEFORE" />
<TLINK id="TL13" fromID="E7" fromText="The endoscopy" toID="E6" toText="endoscopy" type="OVERLAP" />
<TLINK id="TL14" fromID="E8" fromText="revealed" toID="T1" toText="09/28/2011" type="BEFORE" />
<TLINK id="TL15" fromID="E8" fromText="revealed" toID="E7" toText="The endoscopy" type="OVERLAP" />
<TLINK id="TL16" fromID="E9" fromText="a gastric ulcer" toID="T1" toText="09/28/2011" type="BEFORE" />
<TLINK id="TL17" fromID="E9" fromText="a gastric ulcer" toID="E7" toText="The endoscopy" type="OVERLAP" />
<TLINK id="TL18" fromID="E10" fromText="pantoprazole" toID="T1" toText="09/28/2011" type="BEFORE" />
<TLINK id="TL19" fromID="E10" fromText="pantoprazole" toID="E7" toText="The endoscopy" type="AFTER" />
<TLINK id="TL20" fromID="E11" fromText="The melena" toID="T1" toText="09/28/2011" type="BEFORE" />
<TLINK id="TL21" fromID="E11" fromText="The melena" toID="E1" toText="melena" type="OVERLAP" />
<TLINK id="TL22" fromID="E12" fromText="pantoprazole" toID="T1" toText="09/28/2011" type="BEFORE" />
<TLINK id="TL23" fromID="E12" fromText="pantoprazole" toID="E11" toText="The melena" type="OVERLAP" />
<TLINK id="TL24" fromID="E12" fromText="pantoprazole" toID="E10" toText="pantoprazole" type="OVERLAP" />
<TLINK id="TL25" fromID="E13" fromText="discharged" toID="T1" toText="09/28/2011" type="OVERLAP" />
<TLINK id="TL26" fromID="E14" fromText="iron" toID="T1" toText="09/28/2011" type="OVERLAP" />
<TLINK id="TL27" fromID="E14" fromText="iron" toID="E13" toText="discharged" type="OVERLAP" />
<SECTIME id="S0" start="18" end="28" text="09/25/2011" type="ADMISSION" dvalue="2011-09-25" />
<SECTIME id="S1" start="46" end="56" text="09/28/2011" type="DISCHARGE" dvalue="2011-09-28" />
</TAGS>
</ClinicalNarrativeTemporalAnnotation>
