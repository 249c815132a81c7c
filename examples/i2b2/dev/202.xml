<?xml version="1.0" encoding="UTF-8" ?>
<ClinicalNarrativeTemporalAnnotation>
<TEXT><![CDATA[
Admission Date :
06/17/2010
Discharge Date :
06/21/2010
HISTORY OF PRESENT ILLNESS :
A 37-year-old man was admitted with cellulitis that began after a dog bite .
A culture showed staphylococcus .
HOSPITAL COURSE :
He was started on vancomycin on 06/17/2010 .
The cellulitis resolved after vancomycin .
On 06/19/2010 he developed itching .
Subsequently , diphenhydramine was given .
He was discharged on doxycycline .
]]></TEXT>
<TAGS>
<EVENT id="E0" start="108" end="116" text="admitted" modality="FACTUAL" polarity="POS" type="OCCURRENCE" />
<EVENT id="E1" start="122" end="132" text="cellulitis" modality="FACTUAL" polarity="POS" type="PROBLEM" />
<EVENT id="E2" start="150" end="160" text="a dog bite" modality="FACTUAL" polarity="POS" type="OCCURRENCE" />
<EVENT id="E3" start="163" end="172" text="A culture" modality="FACTUAL" polarity="POS" type="TEST" />
<EVENT id="E4" start="173" end="179" text="showed" modality="FACTUAL" polarity="POS" type="EVIDENTIAL" />
<EVENT id="E5" start="180" end="194" text="staphylococcus" modality="FACTUAL" polarity="POS" type="PROBLEM" />
<EVENT id="E6" start="233" end="243" text="vancomycin" modality="FACTUAL" polarity="POS" type="TREATMENT" />
<EVENT id="E7" start="260" end="274" text="The cellulitis" modality="FACTUAL" polarity="POS" type="PROBLEM" />
<EVENT id="E8" start="290" end="300" text="vancomycin" modality="FACTUAL" polarity="POS" type="TREATMENT" />
<EVENT id="E9" start="330" end="337" text="itching" modality="FACTUAL" polarity="POS" type="PROBLEM" />
<EVENT id="E10" start="355" end="370" text="diphenhydramine" modality="FACTUAL" polarity="POS" type="TREATMENT" />
<EVENT id="E11" start="390" end="400" text="discharged" modality="FACTUAL" polarity="POS" type="OCCURRENCE" />
<EVENT id="E12" start="404" end="415" text="doxycycline" modality="FACTUAL" polarity="POS" type="TREATMENT" />
<TIMEX3 id="T0" start="18" end="28" text="06/17/2010" type="DATE" val="2010-06-17" mod="NA" />
<TIMEX3 id="T1" start="46" end="56" text="06/21/2010" type="DATE" val="2010-06-21" mod="NA" />
<TIMEX3 id="T2" start="247" end="257" text="06/17/2010" type="DATE" val="2010-06-17" mod="NA" />
<TIMEX3 id="T3" start="306" end="316" text="06/19/2010" type="DATE" val="2010-06-19" mod="NA" />
<TLINK id="TL0" fromID="E0" fromText="admitted" toID="T0" toText="06/17/2010" type="OVERLAP" />
<TLINK id="TL1" fromID="E1" fromText="cellulitis" toID="T0" toText="06/17/2010" type="BEFORE" />
<TLINK id="TL2" fromID="E1" fromText="cellulitis" toID="E0" toText="admitted" type="OVERLAP" />
<TLINK id="TL3" fromID="E2" fromText="a dog bite" toID="T0" toText="06/17/2010" type="BEFORE" />
<TLINK id="TL4" fromID="E2" fromText="a dog bite" toID="E1" toText="cellulitis" type="BEFORE" />
<TLINK id="TL5" fromID="E3" fromText="A culture" toID="T0" toText="06/17/2010" type="OVERLAP" />
<TLINK id="TL6" fromID="E4" fromText="showed" toID="T0" toText="06/17/2010" type="OVERLAP" />
<TLINK id="TL7" fromID="E4" fromText="showed" toID="E3" toText="A culture" type="OVERLAP" />
<TLINK id="TL8" fromID="E5" fromText="staphylococcus" toID="T0" toText="06/17/2010" type="BEFORE" />
<TLINK id="TL9" fromID="E5" fromText="staphylococcus" toID="E3" toText="A culture" type="OVERLAP" />
<TLINK id="TL10" fromID="E6" fromText="vancomycin" toID="T1" toText="06/21/2010" type="BEFORE" />
<TLINK id="TL11" fromID="E6" fromText="vancomycin" toID="T2" toText="06/17/2010" type="OVERLAP" />
<TLINK id="TL12" fromID="E7" fromText="The cellulitis" toID="T1" toText="06/21/2010" type="BEFORE" />
<TLINK id="TL13" fromID="E7" fromText="The cellulitis" toID="E1" toText="cellulitis" type="OVERLAP" />
<TLINK id="TL14" fromID="E8" fromText="vancomycin" toID="T1" toText="06/21/2010" type="BEFORE" />
<TLINK id="TL15" fromID="E8" fromText="vancomycin" toID="E7" toText="The cellulitis" type="OVERLAP" />
<TLINK id="TL16" fromID="E8" fromText="vancomycin" toID="E6" toText="vancomycin" type="OVERLAP" />
<TLINK id="TL17" fromID="E9" fromText="itching" toID="T1" toText="06/21/2010" type="BEFORE" />
<TLINK id="TL18" fromID="E9" fromText="itching" toID="T3" toText="06/19/2010" type="OVERLAP" />
<TLINK id="TL19" fromID="E10" fromText="diphenhydramine" toID="T1" toText="06/21/2010" type="BEFORE" />
<TLINK id="TL20" fromID="E10" fromText="diphenhydramine" toID="E9" toText="itching" type="AFTER" />
<TLINK id="TL21" fromID="E11" fromText="discharged" toID="T1" toText="06/21/2010" type="OVERLAP" />
<TLINK id="TL22" fromID="E12" fromText="doxycycline" toID="T1" toText="06/21/2010" type="OVERLAP" />
<TLINK id="TL23" fromID="E12" fromText="doxycycline" toID="E11" toText="discharged" type="OVERLAP" />
<SECTIME id="S0" start="18" end="28" text="06/17/2010" type="ADMISSION" dvalue="2010-06-17" />
<SECTIME id="S1" start="46" end="56" text="06/21/2010" type="DISCHARGE" dvalue="2010-06-21" />
</TAGS>
</ClinicalNarrativeTemporalAnnotation>
