# VIPER across the crater: the run, which other results use too, its summary and its time series.

CRATER := $(FIGURES)/crater.csv $(FIGURES)/crater-series.png
TABLES += $(CRATER)

.PHONY: crater
crater: $(CRATER)

CRATER_DRIVE := --soil GRC-1 --site crater --speed 0.2 --duration 45
$(WORK)/crater.h5: $(BIN)/cadgen $(BIN)/vehsim | $(WORK)
	$(BIN)/cadgen viper | $(BIN)/vehsim $(CRATER_DRIVE) -o $@

$(FIGURES)/crater.csv: $(WORK)/crater.h5
	$(BIN)/vehsim $< --summary --from 0 -o $@

$(WORK)/crater-series.csv: $(WORK)/crater.h5
	$(BIN)/vehsim $< -o $@

$(FIGURES)/crater-series.png: $(WORK)/crater-series.csv $(PIPELINES)/crater.gp $(PLOTTER)
	$(call plot,crater)
