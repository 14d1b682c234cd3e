"""Lets classes in the lower layers show themselves in a notebook."""


class ShownInNotebooks:
    def _repr_html_(self) -> str | None:
        from pirjax.display.notebook import html_of

        return html_of(self)
