# Slip by grade, on the catalogue's GRC-1 and on the soil fitted to NASA's slope tests; and the
# wheels on a cross slope.

GRADE_RESULTS := $(FIGURES)/grades.csv $(FIGURES)/grades.png
TABLES += $(GRADE_RESULTS) $(FIGURES)/cross-slope.csv

.PHONY: grades cross-slope
grades: $(GRADE_RESULTS)
cross-slope: $(FIGURES)/cross-slope.csv

# A steady launch starts the rear wheels in the front wheels' ruts. Means are over the second half.
CLIMB := --speed 0.1 --launch steady --duration 80 --quiet

# The catalogue's soil up to 20 degrees, and the fitted one up to 25.
$(WORK)/grades-cases.csv: $(PIPELINES)/grades.mk | $(WORK)
	printf '%s\n' viper,GRC-1,1.62,0 viper,GRC-1,1.62,1 rocker-bogie,GRC-1,1.62,0 \
	    skid-steer,GRC-1,1.62,0 mgru3,GRC-1,9.81,0 \
	    viper,GRC-1-slope,1.62,0 mgru3,GRC-1-slope,9.81,0 | \
	awk 'BEGIN { print "vehicle,soil,gravity_m_s2,shear_carry,grade_deg" } \
	    { for (i = 1; i <= split("0 5 10 12.5 15 17.5 20" (/slope/ ? " 22.5 25" : ""), grade, " "); i++) \
	        print $$0 "," grade[i] }' >$@

$(WORK)/grades-driven.csv: $(WORK)/grades-cases.csv $(BIN)/vehsim
	$(BIN)/vehsim --cases $< $(CLIMB) --summary -o $@

$(WORK)/grades-steady.csv: $(WORK)/grades-cases.csv $(BIN)/vehsim
	$(BIN)/vehsim --cases $< $(CLIMB) --steady -o $@

$(FIGURES)/grades.csv: $(PIPELINES)/grades.awk $(DATA)/slope-tests.csv $(WORK)/grades-steady.csv \
    $(WORK)/grades-driven.csv
	awk -F, -f $^ >$@

$(FIGURES)/grades.png: $(FIGURES)/grades.csv $(DATA)/slope-tests.csv $(PIPELINES)/grades.gp $(PLOTTER)
	$(call plot,grades)

$(FIGURES)/cross-slope.csv: $(BIN)/vehsim
	$(BIN)/vehsim --vehicle viper --soil GRC-1 --cross-slope 10 --duration 60 --per-wheel -o $@
