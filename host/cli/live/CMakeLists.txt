target_sources(tautwave_cli PRIVATE advice.c choose.c decide.c moment.c stopwatch.c times.c trial.c)
