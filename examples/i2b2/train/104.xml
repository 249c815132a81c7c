<?xml version="1.0" encoding="UTF-8" ?>
<ClinicalNarrativeTemporalAnnotation>
<TEXT><![CDATA[
Admission Date :
01/08/2013
Discharge Date :
01/15/2013
HISTORY OF PRESENT ILLNESS :
An 81-year-old woman was admitted with hip pain that began after a fall .
She has had osteoporosis since 2009 .
An x-ray showed a femoral fracture .
HOSPITAL COURSE :
She underwent hip replacement on 01/09/2013 .
After the hip replacement , she had anemia .
Subsequently , a transfusion was given .
The anemia resolved after the transfusion .
She was discharged on enoxaparin .
]]></TEXT>
<TAGS>
<EVENT id="E0" start="111" end="119" text="admitted" modality="FACTUAL" polarity="POS" type="OCCURRENCE" />
<EVENT id="E1" start="125" end="133" text="hip pain" modality="FACTUAL" polarity="POS" type="PROBLEM" />
<EVENT id="E2" start="151" end="157" text="a fall" modality="FACTUAL" polarity="POS" type="OCCURRENCE" />
<EVENT id="E3" start="172" end="184" text="osteoporosis" modality="FACTUAL" polarity="POS" type="PROBLEM" />
<EVENT id="E4" start="198" end="206" text="An x-ray" modality="FACTUAL" polarity="POS" type="TEST" />
<EVENT id="E5" start="207" end="213" text="showed" modality="FACTUAL" polarity="POS" type="EVIDENTIAL" />
<EVENT id="E6" start="214" end="232" text="a femoral fracture" modality="FACTUAL" polarity="POS" type="PROBLEM" />
<EVENT id="E7" start="267" end="282" text="hip replacement" modality="FACTUAL" polarity="POS" type="TREATMENT" />
<EVENT id="E8" start="305" end="324" text="the hip replacement" modality="FACTUAL" polarity="POS" type="TREATMENT" />
<EVENT id="E9" start="335" end="341" text="anemia" modality="FACTUAL" polarity="POS" type="PROBLEM" />
<EVENT id="E10" start="359" end="372" text="a transfusion" modality="FACTUAL" polarity="POS" type="TREATMENT" />
<EVENT id="E11" start="385" end="395" text="The anemia" modality="FACTUAL" polarity="POS" type="PROBLEM" />
<EVENT id="E12" start="411" end="426" text="the transfusion" modality="FACTUAL" polarity="POS" type="TREATMENT" />
<EVENT id="E13" start="437" end="447" text="discharged" modality="FACTUAL" polarity="POS" type="OCCURRENCE" />
<EVENT id="E14" start="451" end="461" text="enoxaparin" modality="FACTUAL" polarity="POS" type="TREATMENT" />
<TIMEX3 id="T0" start="18" end="28" text="01/08/2013" type="DATE" val="2013-01-08" mod="NA" />
<TIMEX3 id="T1" start="46" end="56" text="01/15/2013" type="DATE" val="2013-01-15" mod="NA" />
<TIMEX3 id="T2" start="191" end="195" text="2009" type="DATE" val="2009" mod="NA" />
<TIMEX3 id="T3" start="286" end="296" text="01/09/2013" type="DATE" val="2013-01-09" mod="NA" />
<TLINK id="TL0" fromID="E0" fromText="admitted" toID="T0" toText="01/08/2013" type="OVERLAP" />
<TLINK id="TL1" fromID="E1" fromText="hip pain" toID="T0" toText="01/08/2013" type="BEFORE" />
<TLINK id="TL2" fromID="E1" fromText="hip pain" toID="E0" toText="admitted" type="OVERLAP" />
<TLINK id="TL3" fromID="E2" fromText="a fall" toID="T0" toText="01/08/2013" type="BEFORE" />
<TLINK id="TL4" fromID="E2" fromText="a fall" toID="E1" toText="hip pain" type="BEFORE" />
<TLINK id="TL5" fromID="E3" fromText="osteoporosis" toID="T0" toText="01/08/2013" type="BEFORE" />
<TLINK id="TL6" fromID="E4" fromText="An x-ray" toID="T0" toText="01/08/2013" type="OVERLAP" />
<TLINK id="TL7" fromID="E5" fromText="showed" toID="T0" toText="01/08/2013" type="OVERLAP" />
<TLINK id="TL8" fromID="E5" fromText="showed" toID="E4" toText="An x-ray" type="OVERLAP" />
<TLINK id="TL9" fromID="E6" fromText="a femoral fracture" toID="T0" toText="01/08/2013" type="BEFORE" />
<TLINK id="TL10" fromID="E6" fromText="a femoral fracture" toID="E4" toText="An x-ray" type="OVERLAP" />
<TLINK id="TL11" fromID="E7" fromText="hip replacement" toID="T1" toText="01/15/2013" type="BEFORE" />
<TLINK id="TL12" fromID="E7" fromText="hip replacement" toID="T3" toText="01/09/2013" type="OVERLAP" />
<TLINK id="TL13" fromID="E8" fromText="the hip replacement" toID="T1" toText="01/15/2013" type="BEFORE" />
<TLINK id="TL14" fromID="E8" fromText="the hip replacement" toID="E7" toText="hip replacement" type="OVERLAP" />
<TLINK id="TL15" fromID="E9" fromText="anemia" toID="T1" toText="01/15/2013" type="BEFORE" />
<TLINK id="TL16" fromID="E9" fromText="anemia" toID="E8" toText="the hip replacement" type="AFTER" />
<TLINK id="TL17" fromID="E10" fromText="a transfusion" toID="T1" toText="01/15/2013" type="BEFORE" />
<TLINK id="TL18" fromID="E10" fromText="a transfusion" toID="E9" toText="anemia" type="AFTER" />
<TLINK id="TL19" fromID="E11" fromText="The anemia" toID="T1" toText="01/15/2013" type="BEFORE" />
<TLINK id="TL20" fromID="E11" fromText="The anemia" toID="E9" toText="anemia" type="OVERLAP" />
<TLINK id="TL21" fromID="E12" fromText="the transfusion" toID="T1" toText="01/15/2013" type="BEFORE" />
<TLINK id="TL22" fromID="E12" fromText="the transfusion" toID="E11" toText="The anemia" type="OVERLAP" />
<TLINK id="TL23" fromID="E12" fromText="the transfusion" toID="E10" toText="a transfusion" type="OVERLAP" />
<TLINK id="TL24" fromID="E13" fromText="discharged" toID="T1" toText="01/15/2013" type="OVERLAP" />
<TLINK id="TL25" fromID="E14" fromText="enoxaparin" toID="T1" toText="01/15/2013" type="OVERLAP" />
<TLINK id="TL26" fromID="E14" fromText="enoxaparin" toID="E13" toText="discharged" type="OVERLAP" />
<SECTIME id="S0" start="18" end="28" text="01/08/2013" type="ADMISSION" dvalue="2013-01-08" />
<SECTIME id="S1" start="46" end="56" text="01/15/2013" type="DISCHARGE" dvalue="2013-01-15" />
</TAGS>
</ClinicalNarrativeTemporalAnnotation>
