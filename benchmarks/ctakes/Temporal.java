import static org.apache.uima.fit.factory.AnalysisEngineFactory.createEngineDescription;

import com.google.gson.Gson;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.ctakes.chunker.ae.Chunker;
import org.apache.ctakes.chunker.ae.adjuster.ChunkAdjuster;
import org.apache.ctakes.constituency.parser.ae.ConstituencyParser;
import org.apache.ctakes.context.tokenizer.ae.ContextDependentTokenizerAnnotator;
import org.apache.ctakes.core.ae.SentenceDetector;
import org.apache.ctakes.core.ae.TokenizerAnnotatorPTB;
import org.apache.ctakes.dependency.parser.ae.ClearNLPDependencyParserAE;
import org.apache.ctakes.dependency.parser.ae.ClearNLPSemanticRoleLabelerAE;
import org.apache.ctakes.postagger.POSTagger;
import org.apache.ctakes.temporal.ae.BackwardsTimeAnnotator;
import org.apache.ctakes.temporal.ae.DocTimeRelAnnotator;
import org.apache.ctakes.temporal.ae.EventAnnotator;
import org.apache.ctakes.temporal.ae.EventEventRelationAnnotator;
import org.apache.ctakes.temporal.ae.EventTimeRelationAnnotator;
import org.apache.ctakes.temporal.eval.Evaluation_ImplBase.SegmentsFromBracketedSectionTagsAnnotator;
import org.apache.ctakes.typesystem.type.relation.TemporalTextRelation;
import org.apache.ctakes.typesystem.type.textsem.EventMention;
import org.apache.ctakes.typesystem.type.textsem.TimeMention;
import org.apache.log4j.Level;
import org.apache.log4j.LogManager;
import org.apache.uima.analysis_engine.AnalysisEngine;
import org.apache.uima.analysis_engine.AnalysisEngineDescription;
import org.apache.uima.fit.factory.AnalysisEngineFactory;
import org.apache.uima.fit.factory.JCasFactory;
import org.apache.uima.fit.util.JCasUtil;
import org.apache.uima.jcas.JCas;
import org.apache.uima.jcas.tcas.Annotation;

/**
 * Runs cTAKES's temporal pipeline, less its UMLS dictionary, on a folder of UTF-8 files.
 *
 * <p>java -cp JARS [-Dconstituents=true] Temporal.java FOLDER OUTPUT.json
 *
 * <p>Files are taken in the order of their names. Offsets in the output count code points.
 */
public class Temporal {
  private static final String MODEL = "/org/apache/ctakes/temporal/models/%s/model.jar";
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  public static void main(String[] args) throws Exception {
    LogManager.getLoggerRepository().setThreshold(Level.OFF); // Its warnings can quote a note.
    List<AnalysisEngine> engines = new ArrayList<>();
    for (AnalysisEngineDescription description : pipeline(Boolean.getBoolean("constituents"))) {
      engines.add(AnalysisEngineFactory.createEngine(description));
    }
    JCas cas = JCasFactory.createJCas();
    List<Object> results = new ArrayList<>();
    try (var files = Files.list(Path.of(args[0]))) {
      for (Path file : files.sorted().toList()) {
        cas.reset();
        cas.setDocumentText(Files.readString(file));
        results.add(process(file.getFileName().toString(), cas, engines));
      }
    }
    Files.writeString(Path.of(args[1]), new Gson().toJson(results));
  }

  /**
   * The event model has features of chunks and semantic roles, the time model of constituents, and
   * the link models of dependency paths. cTAKES's default pipeline leaves the constituents out.
   */
  private static List<AnalysisEngineDescription> pipeline(boolean constituents) throws Exception {
    List<AnalysisEngineDescription> steps = new ArrayList<>();
    steps.add(createEngineDescription(SegmentsFromBracketedSectionTagsAnnotator.class));
    steps.add(SentenceDetector.createAnnotatorDescription());
    steps.add(TokenizerAnnotatorPTB.createAnnotatorDescription());
    steps.add(ContextDependentTokenizerAnnotator.createAnnotatorDescription());
    steps.add(POSTagger.createAnnotatorDescription());
    steps.add(Chunker.createAnnotatorDescription());
    steps.add(ChunkAdjuster.createAnnotatorDescription(new String[] {"NP", "NP"}, 1));
    steps.add(ChunkAdjuster.createAnnotatorDescription(new String[] {"NP", "PP", "NP"}, 2));
    steps.add(ClearNLPDependencyParserAE.createAnnotatorDescription());
    steps.add(createEngineDescription(ClearNLPSemanticRoleLabelerAE.class));
    if (constituents) {
      steps.add(
          ConstituencyParser.createAnnotatorDescription(
              "org/apache/ctakes/constituency/parser/models/thyme.bin"));
    }
    steps.add(EventAnnotator.createAnnotatorDescription(MODEL.formatted("eventannotator")));
    steps.add(BackwardsTimeAnnotator.createAnnotatorDescription(MODEL.formatted("timeannotator")));
    steps.add(DocTimeRelAnnotator.createAnnotatorDescription(MODEL.formatted("doctimerel")));
    steps.add(EventTimeRelationAnnotator.createAnnotatorDescription(MODEL.formatted("eventtime")));
    steps.add(
        EventEventRelationAnnotator.createAnnotatorDescription(MODEL.formatted("eventevent")));
    return steps;
  }

  private static Object process(String name, JCas cas, List<AnalysisEngine> engines)
      throws Exception {
    Map<String, Double> seconds = new LinkedHashMap<>();
    long cpuStart = THREADS.getCurrentThreadCpuTime();
    for (AnalysisEngine engine : engines) {
      long start = System.nanoTime();
      engine.process(cas);
      String annotator = engine.getMetaData().getName().replaceAll(".*[.$]", "");
      seconds.merge(annotator, (System.nanoTime() - start) / 1e9, Double::sum);
    }
    double cpuSeconds = (THREADS.getCurrentThreadCpuTime() - cpuStart) / 1e9;
    return Map.of(
        "file", name,
        "events", spans(cas, EventMention.class),
        "times", spans(cas, TimeMention.class),
        "links", JCasUtil.select(cas, TemporalTextRelation.class).size(),
        "seconds", seconds,
        "cpu_seconds", cpuSeconds);
  }

  private static List<int[]> spans(JCas cas, Class<? extends Annotation> type) {
    String text = cas.getDocumentText();
    List<int[]> spans = new ArrayList<>();
    for (Annotation span : JCasUtil.select(cas, type)) {
      int start = text.codePointCount(0, span.getBegin());
      spans.add(new int[] {start, text.codePointCount(0, span.getEnd())});
    }
    return spans;
  }
}
