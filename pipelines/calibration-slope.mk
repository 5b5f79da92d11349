# GRC-1 fitted to NASA's 2022 slope tests, against those of 2021.

SLOPE_FIT := $(addprefix $(FIGURES)/calibration-slope,.csv .png -soil.csv)
TABLES += $(SLOPE_FIT)

.PHONY: calibration-slope slope-soil
calibration-slope: $(SLOPE_FIT)

$(FIGURES)/calibration-slope-soil.csv: $(DATA)/slope-tests.csv $(BIN)/calibrate
	$(BIN)/calibrate $< --holdout campaign=2021 --name GRC-1-2022 -o $@

# The held-out tests, driven at the speed at which they were made.
SLOPE_RUNS := $(addprefix $(WORK)/calibration-slope-,cited-steady.csv fitted-steady.csv \
    fitted-under-way.csv fitted-from-rest.csv)
FITTED_2022 := --soil $(FIGURES)/calibration-slope-soil.csv
$(WORK)/%-cited-steady.csv: DRIVE := --steady
$(WORK)/%-fitted-steady.csv: DRIVE := $(FITTED_2022) --steady
$(WORK)/%-fitted-under-way.csv: DRIVE := $(FITTED_2022) --summary --duration 60 --launch steady
$(WORK)/%-fitted-from-rest.csv: DRIVE := $(FITTED_2022) --summary --duration 60
$(SLOPE_RUNS): $(DATA)/slope-tests.csv $(FIGURES)/calibration-slope-soil.csv $(BIN)/vehsim | $(WORK)
	grep -v '^2022,' $< | $(BIN)/vehsim --cases - --speed 0.2 $(DRIVE) --quiet -o $@

$(FIGURES)/calibration-slope.csv: $(SLOPE_RUNS) $(PIPELINES)/calibration-slope.awk
	awk -f $(PIPELINES)/calibration-slope.awk $(SLOPE_RUNS) >$@

SLOPE_CURVE := --vehicle mgru3 --gravity 9.81 --grade 0:31:0.25 --steady --quiet
$(WORK)/calibration-slope-curves.csv: $(FIGURES)/calibration-slope-soil.csv $(BIN)/vehsim | $(WORK)
	$(BIN)/vehsim --soil GRC-1,$< $(SLOPE_CURVE) -o $@

$(WORK)/calibration-slope-samples.csv: $(DATA)/slope-tests.csv $(BIN)/calibrate $(BIN)/vehsim | $(WORK)
	$(BIN)/calibrate $< --holdout campaign=2021 --samples 40 | $(BIN)/vehsim --soil - $(SLOPE_CURVE) -o $@

$(FIGURES)/calibration-slope.png: $(DATA)/slope-tests.csv \
    $(addprefix $(WORK)/calibration-slope-,curves.csv samples.csv fitted-from-rest.csv) \
    $(PIPELINES)/calibration-slope.gp $(PLOTTER)
	$(call plot,calibration-slope)

# The catalogue is compiled into the tools that fit it, so this runs only when asked for.
slope-soil: $(BIN)/calibrate $(BIN)/soilinfo ## fit the catalogue's GRC-1-slope anew
	PATH="$(abspath $(BIN)):$$PATH" $(PIPELINES)/slope-soil $(DATA)
