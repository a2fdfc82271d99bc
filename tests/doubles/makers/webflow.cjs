// Does with Webflow's own client all that Slipway does, and gives what it saw.
const { WebflowClient } = require("webflow-api");

module.exports = async ({ url, token }) => {
  const environment = { base: url, dataApi: url, contentDeliveryApi: url };
  const client = new WebflowClient({ accessToken: token, baseUrl: url, environment });
  const { items } = client.collections;
  const batch = { limit: 100, offset: 0 };

  const [site] = (await client.sites.list()).sites;
  await client.pages.list(site.id, { limit: 1 });
  const [page] = (await client.pages.list(site.id, batch)).pages;
  await client.pages.updatePageSettings(page.id, { seo: { title: "T", description: "D" } });
  const { seo } = await client.pages.getMetadata(page.id);

  const [{ id: blog }] = (await client.collections.list(site.id)).collections;
  const { fields } = await client.collections.get(blog);
  const fieldData = { name: "Rye", slug: "rye", "post-body": "<p>One.</p>" };
  const { id } = await items.createItem(blog, { isDraft: true, fieldData });
  const { publishedItemIds } = await items.publishItem(blog, { itemIds: [id] });
  await items.updateItemLive(blog, id, { fieldData: { "post-body": "<p>Two.</p>" } });
  const live = await items.getItemLive(blog, id);
  const listed = await items.listItemsLive(blog, batch);
  await items.deleteItemLive(blog, id);
  await items.updateItem(blog, id, { isDraft: true });
  const [found] = (await items.listItems(blog, { slug: "rye" })).items;
  const staged = await items.getItem(blog, found.id);

  return {
    seo,
    types: [...new Set(fields.map((field) => field.type))],
    published: publishedItemIds[0] === id && listed.items.some((item) => item.id === id),
    body: live.fieldData["post-body"],
    withdrawn: staged.isDraft && !staged.lastPublished,
  };
};
