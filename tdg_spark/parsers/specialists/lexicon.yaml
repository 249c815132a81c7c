# Lower case, and split into words as notes are: "s/p" and "post-op" are one word each.
before: >-
  before, prior, prior to, previous, previously, earlier, earlier than, formerly, former, ago,
  beforehand, in advance, in advance of, ahead of, preceding, preceded, precedes, precede, pre,
  pre-op, preop, preoperative, preoperatively, pre-operative, pre-operatively, pre-procedure,
  preprocedural, premorbid, pre-existing, preexisting, antecedent, antenatal, antepartum, prenatal,
  history of, h/o, hx of, past, in the past, remote, old, originally, at baseline, already,
  leading up to, in preparation for, in anticipation of, awaiting, pending, followed by,
  neoadjuvant, pretreatment, pre-treatment, pre-admission, pta, last, yesterday, used to, by the time,
  up to then, predating, predated, on the eve of, premedicated
after: >-
  after, afterward, afterwards, following, later, later on, subsequent, subsequently,
  subsequent to, then, thereafter, next, post, status post, s/p, post-op, postop, postoperative,
  postoperatively, post-operative, post-operatively, post-procedure, postprocedural, postpartum,
  postnatal, post-treatment, posttreatment, post-discharge, post-transplant, post-traumatic,
  postprandial, follow-up, followup, follow up, f/u, eventually, ultimately, finally, soon, shortly,
  once, upon, in the wake of, ensuing, ensued, succeeding, preceded by, adjuvant, tomorrow,
  in the future, henceforth, pod, out from, on completion of, on recovery from, repeat, again,
  down the line, in due course, postmortem, delayed, residual
causing: >-
  cause, causes, causing, caused, led to, leads to, lead to, leading to, resulted in, results in,
  result in, resulting in, prompted, prompting, prompts, triggered, triggering, triggers, provoked,
  provoking, precipitated, precipitating, inducing, induces, produced, producing, produces,
  necessitated, necessitating, necessitates, required, requiring, requires, warranted, warranting,
  mandated, gave rise to, giving rise to, brought on, brought about, contributed to,
  contributing to, responsible for, accounting for, therefore, thus, hence, consequently,
  accordingly, as a result, as a consequence, so, so that, for this reason, for which,
  complicated by, c/b, culminating in, culminated in, predisposing to, yielding, exacerbating,
  aggravating
caused by: >-
  because, because of, due to, d/t, caused by, secondary to, 2/2, owing to, as a result of,
  as a consequence of, resulting from, resulted from, results from, attributed to, attributable to,
  related to, r/t, induced, induced by, triggered by, provoked by, precipitated by, prompted by,
  brought on by, produced by, explained by, stemming from, stems from, stemmed from, arising from,
  arose from, originating from, on account of, in response to, in view of, in light of,
  in the light of, given, on the basis of, based on, thanks to, by virtue of, complication of,
  sequela of, sequelae of, side effect of, reaction to, consequence of, exacerbated by,
  aggravated by, worsened by, driven by, mediated by, ascribed to, blamed on, indicated for,
  for treatment of, to treat, responded to, responsive to, iatrogenic
during: >-
  during, while, whilst, when, whenever, throughout, within, amid, amidst, meanwhile, meantime,
  in the meantime, in the interim, in the course of, over the course of, in the midst of,
  in the middle of, in the setting of, iso, in the context of, at the time, at the time of,
  at that time, at which time, at the same time, at that point, simultaneous, simultaneously,
  concurrent, concurrently, concomitant, concomitantly, coincident, coinciding with,
  coincided with, coexisting, accompanied by, accompanying, associated with, along with,
  together with, in conjunction with, in combination with, combined with, in parallel, alongside,
  intraoperative, intraoperatively, intra-operative, intraop, intrapartum, perioperative,
  periprocedural, en route, overnight, on admission, at admission, on arrival, at presentation,
  on examination, on exam, in-hospital, intercurrent
starting: >-
  start, starts, started, starting, started on, begin, begins, began, begun, beginning, commence,
  commences, commenced, commencing, commencement, initiate, initiates, initiated, initiating,
  initiation, initial, initially, at first, first, onset, new, newly, new-onset, de novo, develop,
  develops, developed, developing, development of, appeared, appearance of, emerged, emergence of,
  arose, became, becomes, instituted, introduced, introduction of, launched, placed on, put on,
  loaded with, added, since, ever since, as of, dating back to, dating from, from the outset,
  restart, restarted, resume, resumed, resuming, reinitiated, reintroduced, recurred, relapsed,
  admitted, presented
continuing: >-
  continue, continues, continued, continuing, continuation, continuous, continuously, continual,
  continually, cont, remain, remains, remained, remaining, persist, persists, persisted, persisting,
  persistent, persistently, persistence, ongoing, still, maintain, maintains, maintained,
  maintaining, maintenance, sustained, keep, keeps, kept, kept on, stay, stays, stayed, lasting,
  lasted, lasts, long-standing, longstanding, long-term, lifelong, chronic, chronically, constant,
  constantly, unchanged, stable, steady, steadily, prolonged, protracted, unremitting, unresolved,
  refractory, progressive, progressively, gradual, gradually, carried on, went on, indefinitely,
  recurrent, repeatedly
ending: >-
  end, ends, ended, ending, at the end of, stop, stops, stopped, stopping, cease, ceases, ceased,
  cessation, discontinue, discontinues, discontinued, discontinuing, discontinuation, d/c, dc'd,
  d/c'd, finish, finishes, finished, finishing, complete, completed, completing, completion,
  concluded, terminate, terminated, termination, resolve, resolves, resolved, resolving,
  resolution, subsided, abated, remitted, remission, disappeared, disappearance, cleared, healed,
  recovered, held, withheld, withdrawn, withdrawal of, suspended, interrupted, halted, aborted,
  weaned, weaned off, tapered, tapered off, taken off, removed, extubated, quit, until, till,
  no longer, discharged, died, expired
suddenly: >-
  sudden, suddenly, all of a sudden, sudden onset, sudden-onset, abrupt, abruptly, acute, acutely,
  hyperacute, immediate, immediately, instant, instantly, instantaneous, instantaneously, at once,
  right away, straight away, promptly, rapid, rapidly, quick, quickly, swift, swiftly, brisk,
  briskly, sharply, precipitous, precipitously, unexpected, unexpectedly, without warning,
  out of the blue, spontaneous, spontaneously, urgent, urgently, emergent, emergently, emergency,
  stat, asap, without delay, fulminant, explosive, thunderclap, paroxysmal, transient, transiently,
  momentary, momentarily, brief, briefly, within minutes, within seconds
currently: >-
  currently, current, now, right now, just now, for now, as of now, by now, up to now, until now,
  presently, present, at present, at the moment, at this time, at this point, at this stage,
  at this visit, on this admission, this admission, this hospitalization, this encounter, today,
  as of today, tonight, this morning, this afternoon, this evening, this week, this month,
  this year, nowadays, these days, lately, of late, recent, recently, most recent, most recently,
  latest, to date, so far, thus far, as yet, for the time being, active, actively, existing,
  in progress, underway, under way
