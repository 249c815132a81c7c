<?xml version="1.0" encoding="UTF-8" ?>
<ClinicalNarrativeTemporalAnnotation>
<TEXT><![CDATA[
Admission Date :
11/20/2010
Discharge Date :
11/23/2010
HISTORY OF PRESENT ILLNESS :
A 23-year-old man was admitted with abdominal pain and vomiting .
A CT scan showed appendicitis .
HOSPITAL COURSE :
He underwent appendectomy on 11/20/2010 .
After the appendectomy , he had nausea .
Therefore , ondansetron was given .
The abdominal pain improved .
He was discharged on acetaminophen .
]]></TEXT>
<TAGS>
<EVENT id="E0" start="108" end="116" text="admitted" modality="FACTUAL" polarity="POS" type="OCCURRENCE" />
<EVENT id="E1" start="122" end="136" text="abdominal pain" modality="FACTUAL" polarity="POS" type="PROBLEM" />
<EVENT id="E2" start="141" end="149" text="vomiting" modality="FACTUAL" polarity="POS" type="PROBLEM" />
<EVENT id="E3" start="152" end="161" text="A CT scan" modality="FACTUAL" polarity="POS" type="TEST" />
<EVENT id="E4" start="162" end="168" text="showed" modality="FACTUAL" polarity="POS" type="EVIDENTIAL" />
<EVENT id="E5" start="169" end="181" text="appendicitis" modality="FACTUAL" polarity="POS" type="PROBLEM" />
<EVENT id="E6" start="215" end="227" text="appendectomy" modality="FACTUAL" polarity="POS" type="TREATMENT" />
<EVENT id="E7" start="250" end="266" text="the appendectomy" modality="FACTUAL" polarity="POS" type="TREATMENT" />
<EVENT id="E8" start="276" end="282" text="nausea" modality="FACTUAL" polarity="POS" type="PROBLEM" />
<EVENT id="E9" start="297" end="308" text="ondansetron" modality="FACTUAL" polarity="POS" type="TREATMENT" />
<EVENT id="E10" start="321" end="339" text="The abdominal pain" modality="FACTUAL" polarity="POS" type="PROBLEM" />
<EVENT id="E11" start="358" end="368" text="discharged" modality="FACTUAL" polarity="POS" type="OCCURRENCE" />
<EVENT id="E12" start="372" end="385" text="acetaminophen" modality="FACTUAL" polarity="POS" type="TREATMENT" />
<TIMEX3 id="T0" start="18" end="28" text="11/20/2010" type="DATE" val="2010-11-20" mod="NA" />
<TIMEX3 id="T1" start="46" end="56" text="11/23/2010" type="DATE" val="2010-11-23" mod="NA" />
<TIMEX3 id="T2" start="231" end="241" text="11/20/2010" type="DATE" val="2010-11-20" mod="NA" />
<TLINK id="TL0" fromID="E0" fromText="admitted" toID="T0" toText="11/20/2010" type="OVERLAP" />
<TLINK id="TL1" fromID="E1" fromText="abdominal pain" toID="T0" toText="11/20/2010" type="BEFORE" />
<TLINK id="TL2" fromID="E1" fromText="abdominal pain" toID="E0" toText="admitted" type="OVERLAP" />
<TLINK id="TL3" fromID="E2" fromText="vomiting" toID="T0" toText="11/20/2010" type="BEFORE" />
<TLINK id="TL4" fromID="E2" fromText="vomiting" toID="E0" toText="admitted" type="OVERLAP" />
<TLINK id="TL5" fromID="E2" fromText="vomiting" toID="E1" toText="abdominal pain" type="OVERLAP" />
<TLINK id="TL6" fromID="E3" fromText="A CT scan" toID="T0" toText="11/20/2010" type="OVERLAP" />
<TLINK id="TL7" fromID="E4" fromText="showed" toID="T0" toText="11/20/2010" type="OVERLAP" />
<TLINK id="TL8" fromID="E4" fromText="showed" toID="E3" toText="A CT scan" type="OVERLAP" />
<TLINK id="TL9" fromID="E5" fromText="appendicitis" toID="T0" toText="11/20/2010" type="BEFORE" />
<TLINK id="TL10" fromID="E5" fromText="appendicitis" toID="E3" toText="A CT scan" type="OVERLAP" />
<TLINK id="TL11" fromID="E6" fromText="appendectomy" toID="T1" toText="11/23/2010" type="BEFORE" />
<TLINK id="TL12" fromID="E6" fromText="appendectomy" toID="T2" toText="11/20/2010" type="OVERLAP" />
<TLINK id="TL13" fromID="E7" fromText="the appendectomy" toID="T1" toText="11/23/2010" type="BEFORE" />
<TLINK id="TL14" fromID="E7" fromText="the appendectomy" toID="E6" toText="appendectomy" type="OVERLAP" />
<TLINK id="TL15" fromID="E8" fromText="nausea" toID="T1" toText="11/23/2010" type="BEFORE" />
<TLINK id="TL16" fromID="E8" fromText="nausea" toID="E7" toText="the appendectomy" type="AFTER" />
<TLINK id="TL17" fromID="E9" fromText="ondansetron" toID="T1" toText="11/23/2010" type="BEFORE" />
<TLINK id="TL18" fromID="E9" fromText="ondansetron" toID="E8" toText="nausea" type="AFTER" />
<TLINK id="TL19" fromID="E10" fromText="The abdominal pain" toID="T1" toText="11/23/2010" type="BEFORE" />
<TLINK id="TL20" fromID="E10" fromText="The abdominal pain" toID="E1" toText="abdominal pain" type="OVERLAP" />
<TLINK id="TL21" fromID="E11" fromText="discharged" toID="T1" toText="11/23/2010" type="OVERLAP" />
<TLINK id="TL22" fromID="E12" fromText="acetaminophen" toID="T1" toText="11/23/2010" type="OVERLAP" />
<TLINK id="TL23" fromID="E12" fromText="acetaminophen" toID="E11" toText="discharged" type="OVERLAP" />
<SECTIME id="S0" start="18" end="28" text="11/20/2010" type="ADMISSION" dvalue="2010-11-20" />
<SECTIME id="S1" start="46" end="56" text="11/23/2010" type="DISCHARGE" dvalue="2010-11-23" />
</TAGS>
</ClinicalNarrativeTemporalAnnotation>
