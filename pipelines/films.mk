# The crater run as films and stills, and VIPER as contact sheets.

FILMS := $(addprefix $(FIGURES)/,crater.mp4 crater.gif crater-stress.mp4 crater-stress.png \
    crater-wheel.png viper-sides.png lighting.png)
RENDERS += $(FILMS)

.PHONY: films
films: $(FILMS) ## only the films, stills and contact sheets

$(FILMS): $(BIN)/render
$(filter-out %/viper-sides.png,$(FILMS)): $(WORK)/crater.h5

# A Sun that shines along the tracks brings out the grouser marks.
RENDER_CRATER := $(BIN)/render $(WORK)/crater.h5 --sun-azimuth 172
CHASING := --azimuth 116 --earth --earth-azimuth -45
SPED_UP := --fps 24 --speedup 5

$(FIGURES)/crater.mp4:
	$(RENDER_CRATER) $(CHASING) $(SPED_UP) -o $@

# From a camera that stands still, a GIF need hold only what moves.
$(FIGURES)/crater.gif:
	$(RENDER_CRATER) $(SPED_UP) --eye 2.6,9.6,2.5 --target 4.05,0,1.15 --field-of-view 61 \
	    --earth --earth-azimuth -65 --earth-elevation 4 --size 768x384 -o $@

STRESS := --field normal-stress --overlay --azimuth 128 --elevation 17

$(FIGURES)/crater-stress.mp4:
	$(RENDER_CRATER) $(STRESS) --fps 12 --speedup 5 --size 640x360 -o $@

$(FIGURES)/crater-stress.png:
	$(RENDER_CRATER) $(STRESS) --time 31 -o $@

$(FIGURES)/crater-wheel.png:
	$(RENDER_CRATER) --camera wheel --time 9 -o $@

# $(call sheet,COLUMNS) sets the PNG files among the prerequisites side by side.
sheet = montage $(filter %.png,$^) -tile $1x -geometry +2+2 -background black -depth 8 -strip $@

# Each side is named with where the camera stands, and where the Sun does.
SIDES := front left rear right
SIDE_front := --camera front --sun-azimuth 40
SIDE_left := --camera side --sun-azimuth 130
SIDE_rear := --camera rear --sun-azimuth 220
SIDE_right := --camera side --azimuth -90 --sun-azimuth 310

$(WORK)/viper-%.png: $(BIN)/cadgen $(BIN)/render | $(WORK)
	$(BIN)/cadgen viper | $(BIN)/render $(SIDE_$*) --light day --title $* --size 600x600 -o $@

$(FIGURES)/viper-sides.png: $(SIDES:%=$(WORK)/viper-%.png)
	$(call sheet,2)

$(WORK)/lighting-%.png: $(WORK)/crater.h5 $(BIN)/render
	$(BIN)/render $< --light $* --title $* --time 42 --azimuth 20 --earth --earth-azimuth 215 \
	    --size 520x560 -o $@

$(FIGURES)/lighting.png: $(patsubst %,$(WORK)/lighting-%.png,south-pole low-sun day)
	$(call sheet,3)
