<?xml version="1.0" encoding="UTF-8" ?>
<ClinicalNarrativeTemporalAnnotation>
<TEXT><![CDATA[
Admission Date :
03/02/2011
Discharge Date :
03/07/2011
HISTORY OF PRESENT ILLNESS :
A 68-year-old man was admitted with chest pain that began after shoveling snow .
He has had hypertension since 2004 .
An electrocardiogram showed ST depression .
HOSPITAL COURSE :
He underwent catheterization on 03/03/2011 .
The catheterization revealed a tight stenosis .
Subsequently , a stent was placed .
The chest pain resolved after the stent .
He was discharged on aspirin .
]]></TEXT>
<TAGS>
<EVENT id="E0" start="108" end="116" text="admitted" modality="FACTUAL" polarity="POS" type="OCCURRENCE" />
<EVENT id="E1" start="122" end="132" text="chest pain" modality="FACTUAL" polarity="POS" type="PROBLEM" />
<EVENT id="E2" start="150" end="164" text="shoveling snow" modality="FACTUAL" polarity="POS" type="OCCURRENCE" />
<EVENT id="E3" start="178" end="190" text="hypertension" modality="FACTUAL" polarity="POS" type="PROBLEM" />
<EVENT id="E4" start="204" end="224" text="An electrocardiogram" modality="FACTUAL" polarity="POS" type="TEST" />
<EVENT id="E5" start="225" end="231" text="showed" modality="FACTUAL" polarity="POS" type="EVIDENTIAL" />
<EVENT id="E6" start="232" end="245" text="ST depression" modality="FACTUAL" polarity="POS" type="PROBLEM" />
<EVENT id="E7" start="279" end="294" text="catheterization" modality="FACTUAL" polarity="POS" type="TEST" />
<EVENT id="E8" start="311" end="330" text="The catheterization" modality="FACTUAL" polarity="POS" type="TEST" />
<EVENT id="E9" start="331" end="339" text="revealed" modality="FACTUAL" polarity="POS" type="EVIDENTIAL" />
<EVENT id="E10" start="340" end="356" text="a tight stenosis" modality="FACTUAL" polarity="POS" type="PROBLEM" />
<EVENT id="E11" start="374" end="381" text="a stent" modality="FACTUAL" polarity="POS" type="TREATMENT" />
<EVENT id="E12" start="395" end="409" text="The chest pain" modality="FACTUAL" polarity="POS" type="PROBLEM" />
<EVENT id="E13" start="425" end="434" text="the stent" modality="FACTUAL" polarity="POS" type="TREATMENT" />
<EVENT id="E14" start="444" end="454" text="discharged" modality="FACTUAL" polarity="POS" type="OCCURRENCE" />
<EVENT id="E15" start="458" end="465" text="aspirin" modality="FACTUAL" polarity="POS" type="TREATMENT" />
<TIMEX3 id="T0" start="18" end="28" text="03/02/2011" type="DATE" val="2011-03-02" mod="NA" />
<TIMEX3 id="T1" start="46" end="56" text="03/07/2011" type="DATE" val="2011-03-07" mod="NA" />
<TIMEX3 id="T2" start="197" end="201" text="2004" type="DATE" val="2004" mod="NA" />
<TIMEX3 id="T3" start="298" end="308" text="03/03/2011" type="DATE" val="2011-03-03" mod="NA" />
<TLINK id="TL0" fromID="E0" fromText="admitted" toID="T0" toText="03/02/2011" type="OVERLAP" />
<TLINK id="TL1" fromID="E1" fromText="chest pain" toID="T0" toText="03/02/2011" type="BEFORE" />
<TLINK id="TL2" fromID="E1" fromText="chest pain" toID="E0" toText="admitted" type="OVERLAP" />
<TLINK id="TL3" fromID="E2" fromText="shoveling snow" toID="T0" toText="03/02/2011" type="BEFORE" />
<TLINK id="TL4" fromID="E2" fromText="shoveling snow" toID="E1" toText="chest pain" type="BEFORE" />
<TLINK id="TL5" fromID="E3" fromText="hypertension" toID="T0" toText="03/02/2011" type="BEFORE" />
<TLINK id="TL6" fromID="E4" fromText="An electrocardiogram" toID="T0" toText="03/02/2011" type="OVERLAP" />
<TLINK id="TL7" fromID="E5" fromText="showed" toID="T0" toText="03/02/2011" type="OVERLAP" />
<TLINK id="TL8" fromID="E5" fromText="showed" toID="E4" toText="An electrocardiogram" type="OVERLAP" />
<TLINK id="TL9" fromID="E6" fromText="ST depression" toID="T0" toText="03/02/2011" type="BEFORE" />
<TLINK id="TL10" fromID="E6" fromText="ST depression" toID="E4" toText="An electrocardiogram" type="OVERLAP" />
<TLINK id="TL11" fromID="E7" fromText="catheterization" toID="T1" toText="03/07/2011" type="BEFORE" />
<TLINK id="TL12" fromID="E7" fromText="catheterization" toID="T3" toText="03/03/2011" type="OVERLAP" />
<TLINK id="TL13" fromID="E8" fromText="The catheterization" toID="T1" toText="03/07/2011" type="BEFORE" />
<TLINK id="TL14" fromID="E8" fromText="The catheterization" toID="E7" toText="catheterization" type="OVERLAP" />
<TLINK id="TL15" fromID="E9" fromText="revealed" toID="T1" toText="03/07/2011" type="BEFORE" />
<TLINK id="TL16" fromID="E9" fromText="revealed" toID="E8" toText="The catheterization" type="OVERLAP" />
<TLINK id="TL17" fromID="E10" fromText="a tight stenosis" toID="T1" toText="03/07/2011" type="BEFORE" />
<TLINK id="TL18" fromID="E10" fromText="a tight stenosis" toID="E8" toText="The catheterization" type="OVERLAP" />
<TLINK id="TL19" fromID="E11" fromText="a stent" toID="T1" toText="03/07/2011" type="BEFORE" />
<TLINK id="TL20" fromID="E11" fromText="a stent" toID="E8" toText="The catheterization" type="AFTER" />
<TLINK id="TL21" fromID="E12" fromText="The chest pain" toID="T1" toText="03/07/2011" type="BEFORE" />
<TLINK id="TL22" fromID="E12" fromText="The chest pain" toID="E1" toText="chest pain" type="OVERLAP" />
<TLINK id="TL23" fromID="E13" fromText="the stent" toID="T1" toText="03/07/2011" type="BEFORE" />
<TLINK id="TL24" fromID="E13" fromText="the stent" toID="E12" toText="The chest pain" type="OVERLAP" />
<TLINK id="TL25" fromID="E14" fromText="discharged" toID="T1" toText="03/07/2011" type="OVERLAP" />
<TLINK id="TL26" fromID="E15" fromText="aspirin" toID="T1" toText="03/07/2011" type="OVERLAP" />
<TLINK id="TL27" fromID="E15" fromText="aspirin" toID="E14" toText="discharged" type="OVERLAP" />
<SECTIME id="S0" start="18" end="28" text="03/02/2011" type="ADMISSION" dvalue="2011-03-02" />
<SECTIME id="S1" start="46" end="56" text="03/07/2011" type="DISCHARGE" dvalue="2011-03-07" />
</TAGS>
</ClinicalNarrativeTemporalAnnotation>
