<?xml version="1.0" encoding="UTF-8" ?>
<ClinicalNarrativeTemporalAnnotation>
<TEXT><![CDATA[
Admission Date :
05/04/2013
Discharge Date :
05/08/2013
HISTORY OF PRESENT ILLNESS :
A 52-year-old woman was admitted with flank pain and chills .
An ultrasound showed a kidney stone .
HOSPITAL COURSE :
She underwent ureteroscopy on 05/05/2013 .
After the ureteroscopy , she had hematuria .
Therefore , fluids were given .
The flank pain improved .
She was discharged on tamsulosin .
]]></TEXT>
<TAGS>
<EVENT id="E0" start="110" end="118" text="admitted" modality="FACTUAL" polarity="POS" type="OCCURRENCE" />
<EVENT id="E1" start="124" end="134" text="flank pain" modality="FACTUAL" polarity="POS" type="PROBLEM" />
<EVENT id="E2" start="139" end="145" text="chills" modality="FACTUAL" polarity="POS" type="PROBLEM" />
<EVENT id="E3" start="148" end="161" text="An ultrasound" modality="FACTUAL" polarity="POS" type="TEST" />
<EVENT id="E4" start="162" end="168" text="showed" modality="FACTUAL" polarity="POS" type="EVIDENTIAL" />
<EVENT id="E5" start="169" end="183" text="a kidney stone" modality="FACTUAL" polarity="POS" type="PROBLEM" />
<EVENT id="E6" start="218" end="230" text="ureteroscopy" modality="FACTUAL" polarity="POS" type="TREATMENT" />
<EVENT id="E7" start="253" end="269" text="the ureteroscopy" modality="FACTUAL" polarity="POS" type="TREATMENT" />
<EVENT id="E8" start="280" end="289" text="hematuria" modality="FACTUAL" polarity="POS" type="PROBLEM" />
<EVENT id="E9" start="304" end="310" text="fluids" modality="FACTUAL" polarity="POS" type="TREATMENT" />
<EVENT id="E10" start="324" end="338" text="The flank pain" modality="FACTUAL" polarity="POS" type="PROBLEM" />
<EVENT id="E11" start="358" end="368" text="discharged" modality="FACTUAL" polarity="POS" type="OCCURRENCE" />
<EVENT id="E12" start="372" end="382" text="tamsulosin" modality="FACTUAL" polarity="POS" type="TREATMENT" />
<TIMEX3 id="T0" start="18" end="28" text="05/04/2013" type="DATE" val="2013-05-04" mod="NA" />
<TIMEX3 id="T1" start="46" end="56" text="05/08/2013" type="DATE" val="2013-05-08" mod="NA" />
<TIMEX3 id="T2" start="234" end="244" text="05/05/2013" type="DATE" val="2013-05-05" mod="NA" />
<TLINK id="TL0" fromID="E0" fromText="admitted" toID="T0" toText="05/04/2013" type="OVERLAP" />
<TLINK id="TL1" fromID="E1" fromText="flank pain" toID="T0" toText="05/04/2013" type="BEFORE" />
<TLINK id="TL2" fromID="E1" fromText="flank pain" toID="E0" toText="admitted" type="OVERLAP" />
<TLINK id="TL3" fromID="E2" fromText="chills" toID="T0" toText="05/04/2013" type="BEFORE" />
<TLINK id="TL4" fromID="E2" fromText="chills" toID="E0" toText="admitted" type="OVERLAP" />
<TLINK id="TL5" fromID="E2" fromText="chills" toID="E1" toText="flank pain" type="OVERLAP" />
<TLINK id="TL6" fromID="E3" fromText="An ultrasound" toID="T0" toText="05/04/2013" type="OVERLAP" />
<TLINK id="TL7" fromID="E4" fromText="showed" toID="T0" toText="05/04/2013" type="OVERLAP" />
<TLINK id="TL8" fromID="E4" fromText="showed" toID="E3" toText="An ultrasound" type="OVERLAP" />
<TLINK id="TL9" fromID="E5" fromText="a kidney stone" toID="T0" toText="05/04/2013" type="BEFORE" />
<TLINK id="TL10" fromID="E5" fromText="a kidney stone" toID="E3" toText="An ultrasound" type="OVERLAP" />
<TLINK id="TL11" fromID="E6" fromText="ureteroscopy" toID="T1" toText="05/08/2013" type="BEFORE" />
<TLINK id="TL12" fromID="E6" fromText="ureteroscopy" toID="T2" toText="05/05/2013" type="OVERLAP" />
<TLINK id="TL13" fromID="E7" fromText="the ureteroscopy" toID="T1" toText="05/08/2013" type="BEFORE" />
<TLINK id="TL14" fromID="E7" fromText="the ureteroscopy" toID="E6" toText="ureteroscopy" type="OVERLAP" />
<TLINK id="TL15" fromID="E8" fromText="hematuria" toID="T1" toText="05/08/2013" type="BEFORE" />
<TLINK id="TL16" fromID="E8" fromText="hematuria" toID="E7" toText="the ureteroscopy" type="AFTER" />
<TLINK id="TL17" fromID="E9" fromText="fluids" toID="T1" toText="05/08/2013" type="BEFORE" />
<TLINK id="TL18" fromID="E9" fromText="fluids" toID="E8" toText="hematuria" type="AFTER" />
<TLINK id="TL19" fromID="E10" fromText="The flank pain" toID="T1" toText="05/08/2013" type="BEFORE" />
<TLINK id="TL20" fromID="E10" fromText="The flank pain" toID="E1" toText="flank pain" type="OVERLAP" />
<TLINK id="TL21" fromID="E11" fromText="discharged" toID="T1" toText="05/08/2013" type="OVERLAP" />
<TLINK id="TL22" fromID="E12" fromText="tamsulosin" toID="T1" toText="05/08/2013" type="OVERLAP" />
<TLINK id="TL23" fromID="E12" fromText="tamsulosin" toID="E11" toText="discharged" type="OVERLAP" />
<SECTIME id="S0" start="18" end="28" text="05/04/2013" type="ADMISSION" dvalue="2013-05-04" />
<SECTIME id="S1" start="46" end="56" text="05/08/2013" type="DISCHARGE" dvalue="2013-05-08" />
</TAGS>
</ClinicalNarrativeTemporalAnnotation>
