//! Recognises a page's infobox and keeps its fields.

use super::{Arguments, Expander, Parts};

/// What the names of infoboxes hold, in lower case.
const NAME_PARTS: &str = "infobox|taxobox|speciesbox|subspeciesbox|chembox|drugbox|geobox|ficha de|info/|\
    infocaseta|infokast|infoboks|infotaula|infolentelė|informkesto|faktamall|faktaboks|bilgi kutusu|tietolaatikko|\
    kotak info|hộp thông tin|карточка|картка|кутија|基礎情報|信息框|정보|صندوق معلومات|جعبه اطلاعات";
/// Templates that are laid out like infoboxes but are none.
const OTHER_BOXES: &str = "cite|citation|navbox|sidebar|image|quote|multiple|weather|personendaten|persondata|\
    ouvrage|article|lien web|literatur|track|succession|location map|chart|table";
/// Many wikis name infoboxes after their subject alone, so the layout decides: a field to a line.
const FEWEST_LINES: usize = 5;
/// Such a box begins within this many bytes of the top.
const LATEST_START: usize = 4096;

impl Expander<'_> {
    pub(super) fn note_infobox(&mut self, name: &str, is_known: bool, parts: Parts<'_>, frame: &Arguments) {
        let Some(all) = parts.0 else { return };
        let lower = name.to_lowercase();
        let has_part = |list: &str| list.split('|').any(|part| lower.contains(part));
        let is_laid_out = || {
            let is_in_lead = all.start < LATEST_START && !all.source[..all.start].contains("\n==");
            let fields = parts.filter(|part| part.text().contains('\n') && part.split_once(b'=').1.is_some());
            is_in_lead && fields.count() >= FEWEST_LINES
        };
        let is_named =
            has_part(NAME_PARTS) && parts.into_iter().any(|part| part.split_once(b'=').1.is_some());
        if !is_named && (is_known || has_part(OTHER_BOXES) || !is_laid_out()) {
            return;
        }
        self.found.infobox.push(name);
        self.apart(|expander| {
            for part in parts {
                let (field, Some(value)) = part.split_once(b'=') else { continue };
                for span in [field, value] {
                    expander.with_expanded(span, frame, |expander, text| {
                        expander.found.infobox.push(text.trim_ascii());
                    });
                }
            }
        });
    }
}
