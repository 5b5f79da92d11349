# Soils fitted to wheel tests, and judged on points that the fit never saw.

CALIBRATION := $(addprefix $(FIGURES)/calibration,.csv .png -soils.csv -baseline-soils.csv)
TABLES += $(CALIBRATION)

.PHONY: calibration
calibration: $(CALIBRATION)

# The recipe whose errors were published for PINNeAPPle, a library with the same wheel model.
BASELINE_RECIPE := --fit n0,n1,shear_modulus --against pull,sinkage --bounds shear_modulus=0.001:0.05
WHEEL_FITS := $(addprefix $(WORK)/calibration-,baseline.csv default.csv loo.csv points.csv) \
    $(addprefix $(FIGURES)/calibration-,soils.csv baseline-soils.csv)

$(WORK)/calibration-baseline.csv: FIT := --holdout alternate --report $(BASELINE_RECIPE)
$(WORK)/calibration-default.csv: FIT := --holdout alternate --report
$(WORK)/calibration-loo.csv: FIT := --holdout loo --report
$(WORK)/calibration-points.csv: FIT := --holdout alternate --points
$(FIGURES)/calibration-soils.csv: FIT := --holdout alternate
$(FIGURES)/calibration-baseline-soils.csv: FIT := --holdout alternate $(BASELINE_RECIPE)
$(WHEEL_FITS): $(DATA)/wheel-tests.csv $(BIN)/calibrate | $(WORK)
	$(BIN)/calibrate $< $(FIT) --quiet -o $@

$(FIGURES)/calibration.csv: $(addprefix $(WORK)/calibration-,baseline.csv default.csv loo.csv) \
    $(PIPELINES)/calibration.awk
	awk -f $(PIPELINES)/calibration.awk $(filter %.csv,$^) >$@

# Each test with a last column that says whether it was held out.
$(WORK)/calibration-tests.csv: $(WORK)/calibration-points.csv $(DATA)/wheel-tests.csv
	awk -F, 'NR == FNR { held[$$3] = $$4; next } { print $$0 "," (FNR == 1 ? "held_out" : held[FNR]) }' $^ >$@

# A curve for each series, from its first row: on the cited soil, and on a table of fitted ones.
wheel_curves = awk -F, '!seen[$$1]++' $< | $(BIN)/wheelsolve - --slip 0:0.6:0.01 $1 -o $@
$(WORK)/calibration-curves-cited.csv: $(DATA)/wheel-tests.csv $(BIN)/wheelsolve | $(WORK)
	$(call wheel_curves)
$(WORK)/calibration-curves-%.csv: $(DATA)/wheel-tests.csv $(FIGURES)/calibration-%.csv $(BIN)/wheelsolve
	$(call wheel_curves,--soil $(word 2,$^))

$(FIGURES)/calibration.png: $(WORK)/calibration-tests.csv \
    $(addprefix $(WORK)/calibration-curves-,cited.csv baseline-soils.csv soils.csv) \
    $(PIPELINES)/calibration.gp $(PLOTTER)
	$(call plot,calibration)
